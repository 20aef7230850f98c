import msgspec
import pytest

from parlour_web.gateway.form_faults import form_fault


def fault(**fields):
    form = {"type": "create_table", "game": "holdem", **fields}
    return form_fault(msgspec.Raw(msgspec.json.encode(form)))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"hands": 0}, "hands must be at least 1"),
        ({"hands": 99999}, "hands must be at most 1,000"),
        ({"big_blind": "two"}, "big blind must be a whole number"),
        ({"stack": [5] * 10}, "stack must have at most 9 items"),
        ({"stack": [5, 0]}, "stack must be at least 1"),
        ({"stack": [50] * 6, "ante": -1}, "ante must be at least 0"),
        ({"small_blind": 5}, "small blind must be less than big blind"),
    ],
)
def test_a_refused_option_is_put_in_words(options, words):
    assert fault(options=options) == words


def test_a_refused_field_of_the_table_is_put_in_words():
    assert fault(games=99999) == "games must be at most 10,000"
    assert fault(time={"move": 0}) == "move must be at least 0.01"
    assert fault(game="tarot", options={"deals": 0}) == "deals must be at least 1"


@pytest.mark.parametrize(
    "fields", [{"options": {"stack": [5, 5]}}, {"game": []}, {"options": 3}, {"type": "say"}]
)
def test_nothing_is_said_where_no_field_explains_the_refusal(fields):
    assert fault(**fields) is None


def test_a_number_in_place_of_tarot_s_preset_cards_is_refused_in_words():
    assert fault(game="tarot", options={"deal": 1}) == "deal must be text, and not a number"
