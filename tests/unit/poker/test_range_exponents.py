"""Weights as solvers export them."""

import pytest

from parlour_poker import parse_range


@pytest.mark.parametrize(
    "text",
    [
        "AA:2.5e-05,KK",
        "AA:2.5E-5, KK:1e0",
        "AA:2,5e-05, KK",
        "2.5e-05(AA), KK",
        "AA(2.5e-05), KK",
        "AA:2.5e-3%, KK",
        "[2.5e-3]AA[/2.5e-3], [100]KK[/100]",
        "AA:2.5e-05,KK,QQ:3.1e-09",
    ],
)
def test_a_weight_may_have_an_exponent(text):
    assert parse_range(text) == pytest.approx(parse_range("AA:0.000025, KK"))


@pytest.mark.parametrize("weight", ["1e5", "1e999", "1e", "e-5"])
def test_an_exponent_does_not_lift_the_limits(weight):
    with pytest.raises(ValueError, match="a weight is"):
        parse_range(f"AA:{weight}")
