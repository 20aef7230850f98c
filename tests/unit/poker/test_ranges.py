import pytest

from parlour_poker import parse_range


@pytest.mark.parametrize(
    ("text", "combos"),
    [
        ("AhKh", 1),
        ("AA", 6),
        ("AKs", 4),
        ("AKo", 12),
        ("AK", 16),
        ("random", 1326),
        ("random, AA:0", 1320),
        ("QQ+, KK", 18),
        ("77+,ATs+,KTs+,QJs,AJo+,KQo", 128),
        ("22+,A2s+,K9s+,Q9s+,J9s+,T8s+,97s+,87s,76s,65s,ATo+,KJo+", 262),
    ],
)
def test_a_range_has_so_many_combos(text, combos):
    assert len(parse_range(text)) == combos


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("QQ+", "QQ,KK,AA"),
        ("ATs+", "ATs,AJs,AQs,AKs"),
        ("A5s-A2s", "A5s,A4s,A3s,A2s"),
        ("a2S – A5s", "A5s-A2s"),
        ("66-88", "88,77,66"),
        ("T9s-76s", "T9s,98s,87s,76s"),
        ("KA", "AKs,AKo"),
        ("A10s+; 1010\n", "ATs+,TT"),
        ("K♥ A♥", "AhKh"),
        ("Ah, 10h", "AhTh"),
        ("Ah Kh Qs Qd", "AhKh,QsQd"),
        ("AA : 50%", "AA:0.5"),
        ("ANY", "random"),
    ],
)
def test_a_range_is_read_as_players_write_it(text, same):
    assert parse_range(text) == parse_range(same)


def test_a_later_weight_overrides_an_earlier_one():
    weights = parse_range("KK+:0.25, AsAh")
    assert weights.pop((51, 50)) == 1
    assert set(weights.values()) == {0.25}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        *((text, "unknown hand") for text in ("AAs", "AX", "A5s-K2s", "A5s-A2o", "AA-AK", "15%")),
        *((f"AA:{weight}", "a weight is") for weight in ("2", "-1", "nan", "", "0.0000001")),
        ("", "is empty"),
        ("AA:0", "is empty"),
        ("Ah", "'Ah' is one"),
        ("Ah QQ", "'Ah' is one"),
        ("AhAh", "the card Ah is repeated"),
        ("AhKhQh", "2 cards are needed, not 3"),
        pytest.param("random," * 8, "at most 10,000 pairs", id="many"),
        pytest.param(" " * 40_001, "at most 40,000 characters", id="long"),
    ],
)
def test_a_bad_range_is_refused_with_its_fault(text, complaint):
    with pytest.raises(ValueError, match=complaint):
        parse_range(text)
