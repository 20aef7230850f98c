import shlex

import pytest

from parlour import read_records, verify
from parlour_tarot import DECK
from tests.support.in_process import command

GARDE = "tarot score --contract garde --points 49 --oudlers 2"


def test_a_score_is_itemised(shell):
    output = shell.run(*f"{GARDE} --handful simple --petit-au-bout attack".split()).stdout
    assert "made by 8" in output
    assert all(item in output for item in ("(25 + 8) × 2", "+66", "Petit au bout", "Handful"))
    assert "The taker scores +318 and each defender -106." in output


@pytest.mark.parametrize(
    ("words", "shares"),
    [
        ("--contract 'Garde Sans' --points 40,5 --oudlers 2 --players 3", [-208, None, 104]),
        ("--contract petite --points 45 --oudlers 2 --players 5", [58, 29, -29]),
        ("--contract prise --points 45 --oudlers 2 --players 5 --alone", [116, None, -29]),
        ("--contract prise --points 45 --oudlers 2 --players 5 --split equal", [43.5, 43.5, -29]),
        ("--contract GARDE_CONTRE --points 0 --oudlers 0 --slam-made defense", [-2058, None, 686]),
    ],
)
def test_the_shares_follow_the_table_however_the_words_are_typed(words, shares):
    [bill] = command.json_lines("tarot", "score", *shlex.split(words))
    assert [bill["taker"], bill["partner"], bill["each_defender"]] == shares


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--points 92", "0 to 91"),
        ("--points nan", "0 to 91"),
        ("--points many", "write a number"),
        ("--points 40.5", "points are whole"),
        ("--points 5", "from 13 to 85"),
        ("--contract prise --points 30 --slam-made attack", "87 points, not 30"),
        ("--contract prise --points 60 --oudlers 3 --slam-made defence", "0 or 1 oudlers"),
        ("--contract pousse", "garde-contre"),
        ("--handful triple --handful simple", "too few trumps"),
        ("--slam-made attack --petit-au-bout defence", "last trick"),
    ],
)
def test_an_impossible_count_is_refused_in_a_line(words, cause):
    assert cause in command.refusal(*f"{GARDE} {words}".split())


def test_a_table_plays_its_presets_and_its_record_verifies(shell):
    deal = " / ".join([*(" ".join(DECK[seat:75:5]) for seat in range(5)), " ".join(DECK[75:])])
    options = [f"deal={deal.lower()}", "taker=2", "call=kh", "deals=1"]
    words = [word for option in options for word in ("--option", option)]
    shell.run("play", "tarot", "--players", 5, *words, "--move-time", 30, "--record", "t.jsonl")
    [record] = read_records(shell.folder / "t.jsonl")
    verify(record)
    assert record.events[0]["dog"] == list(DECK[75:])
    assert record.events[-1]["reckoning"]["taker"] == 2


def test_a_bad_preset_is_refused_before_the_table_starts(shell):
    assert "preset call" in shell.refusal("play", "tarot", "--players", 5, "--option", "call=QD")


def test_a_record_says_that_its_deal_was_preset(shell):
    shell.run("play", "tarot", "--option", "taker=1", "--option", "deals=1", "--record", "r.jsonl")
    assert '"chosen_deal":true' in (shell.folder / "r.jsonl").read_text()
