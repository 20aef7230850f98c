"""The scripts that fit the weights of `search`."""

from importlib import import_module

import pytest

from parlour.kernel._search import packed, weights_of
from parlour.kernel.fitting import fitted

PACKAGES = ["parlour_carcassonne", "parlour_dominoes", "parlour_tarot"]


@pytest.mark.parametrize("package", PACKAGES)
def test_a_short_fit_repeats_and_sets_out_towards_the_shipped_weights(package):
    practice = [
        it._replace(games=max(1, it.games // 4)) for it in import_module(f"{package}.fit").PRACTICE
    ]
    first, weights = fitted(practice, 20, 0), fitted(practice, 20, 0.02)
    assert weights.tobytes() == fitted(practice, 20, 0.02).tobytes()
    is_used = (first != 0) & (weights != 0)
    assert is_used * (weights - first) @ (weights_of(f"{package}.kernel") - first) > 0


@pytest.mark.long
@pytest.mark.timeout(1800)
@pytest.mark.parametrize("package", PACKAGES)
def test_the_script_makes_the_shipped_weights_again(package):
    script = import_module(f"{package}.fit")
    weights = fitted(script.PRACTICE, script.STEPS, script.RATE)
    assert packed(weights.tolist()) == packed(weights_of(f"{package}.kernel"))
