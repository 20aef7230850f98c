import pytest

from parlour import ParlourError, find_game
from parlour_web.gateway.wording import plain_refusal


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"hands": 0}, "hands must be at least 1"),
        ({"hands": 99999}, "hands must be at most 1,000"),
        ({"big_blind": "two"}, "big blind must be a whole number"),
        ({"stack": [5] * 10}, "stack must have at most 9 items"),
        ({"stack": [5, 0]}, "stack must be at least 1"),
        ({"small_blind": 5}, "small blind must be less than big blind"),
    ],
)
def test_a_refused_option_is_put_in_words(options, words):
    with pytest.raises(ParlourError) as caught:
        find_game("holdem").read_options(options)
    assert plain_refusal(caught.value.message) == words
