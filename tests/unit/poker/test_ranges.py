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
        ("{ QQ+, AKs }", "QQ+,AKs"),
        ("['AA', 'KK'] (QQ) [22] 33 (44)", "QQ+,22-44"),
        ("\ufeffAA,\xa0KK\r\n\r\nQQ\t“JJ”", "JJ+"),
        ("0.5(AA), KK", "AA:0.5,KK"),
        ("[50]AA[/50], KK", "AA:0.5,KK"),
        ("AA (0.5) KK", "AA:0.5,KK"),
        ("AA@50, KK", "AA:0.5,KK"),
        ("TT+, 80%(KTs+, A5s-A2s), .25 (76s)", "TT+,KTs+:0.8,A5s-A2s:0.8,76s:0.25"),
        ("55%(AA),0.5[KK QQ]", "AA:0.55,KK:0.5,QQ:0.5"),
        ("AA,[75.0]KK,AhKh,22[/75.0],[0.5]QQ[/0.5]", "AA,KK:0.75,AhKh:0.75,22:0.75,QQ:0.005"),
        ("22 [ 55 ] AA, 33 [ /55 ][12,5]KK[/12,5]", "22,AA:0.55,33:0.55,KK:0.125"),
        ("[AA, KK]:0.5, (QQ JJ)@25", "KK+:0.5,JJ-QQ:0.25"),
        ("AA @ 50,55,KK@1,QQ@0,JJ@12.5%", "AA:0.5,55,KK:0.01,JJ:0.125"),
        ("AsKs: 0.5,AhKh: 1,Ad Kd@50", "AsKs:0.5,AhKh,AdKd:0.5"),
        ("AA:0,5; KK:0,125; 0,75(QQ); JJ@12,5", "AA:0.5,KK:0.125,QQ:0.75,JJ:0.125"),
        ("AA:0.5,55,44:1,33,22", "AA:0.5,22-55"),
        ("15%", "55+,A5s+,K9s+,QJs,A9o+,KJo+"),
        ("Top 15 %", "15%"),
        ("12,5%", "12.5%"),
        ("0.1%", "AA"),
        ("100%", "random"),
        ("1%-2%", "QQ,JJ"),
        ("5%, 5-15%", "15%"),
        ("1%:0.5\n22\n0.5%", "AA,KK:0.5,22"),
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
        *((text, "unknown hand") for text in ("AAs", "AX", "A5s-K2s", "A5s-A2o", "AA-AK", "15")),
        *((f"AA:{weight}", "a weight is") for weight in ("2", "-1", "nan", "", "0.0000001")),
        ("AA@150", "a weight is"),
        ("50(AA)", "such as 50%"),
        ("101%", "at most 100%"),
        ("0%", "is empty"),
        ("[50]AA[/40]", r"\[50\] is closed by \[/40\]"),
        *((text, "do not pair up") for text in ("[55]AA", "50%(AA", "AA[/50]", "0.5(AA, (KK))")),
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


@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        ("AA@1", "@100%", "@1%"),
        ("AA@0.5, KK", "@50%", "@0.5%"),
        ("[0.5]AA[/0.5]", "[50%]", "[0.5%]"),
        ("AA 50%", "AA:50%", "AA, 50%"),
        ("50% AA", "AA:50%", "AA, 50%"),
        ("50% (AA)", "50%(AA)", "50%, AA"),
        ("AA (50%)", "AA:50%", "AA, 50%"),
        ("AA(75)", "AA:75%", "AA, 75"),
        ("55(AA)", "55%(AA)", "55, AA"),
        ("KK, AA:0,25", ":0.25", ":0, 25"),
        ("22,5%", "22.5%", "22, 5%"),
        ("0.5(AA:0.5)", "AA:0.25", "AA:0.5, outside the group"),
    ],
)
def test_a_spelling_that_could_mean_two_things_is_refused_with_both(text, one, other):
    with pytest.raises(ValueError, match="could mean") as refusal:
        parse_range(text)
    assert f"({one}) or " in str(refusal.value)
    assert f"({other})" in str(refusal.value)
