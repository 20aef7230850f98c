import tomllib
from random import Random

import pytest

from parlour import read_records
from parlour_poker.holdem import OMAHA
from tests.support.in_process import command
from tests.unit.holdem.notation import play_patiently, record_of

HAND = """\
variant = "NT"
antes = [0, 0, 0]
blinds_or_straddles = [0.5, 1, 0]
min_bet = 1
starting_stacks = [100, 100, 40]
actions = [
  "d dh p1 AsAh", "d dh p2 ????", "d dh p3 KsTh",
  "p3 cbr 40", "p1 cc", "p2 f",  # all in
  "p3 sm -", "p1 sm AsAh", "d db 2c3d7c", "d db 8d", "d db 4h",
]
players = ["Ann", "Bob", "Cat"]
finishing_stacks = [141, 99, 0]
"""
VERDICT = "hand 1: verified: holdem, 11 actions, stacks [141.0, 99.0, 0.0]\n"


@pytest.fixture
def games(shell):
    words = ["--players", 3, "--option", "hands=4", "--seed", 1, "--move-time", 30]
    shell.run("play", "holdem", *words, "--games", 2, "--record", "games.jsonl")
    return list(read_records(shell.folder / "games.jsonl"))


def test_exported_hands_verify_and_add_up_to_the_scores(shell, games):
    assert shell.run("verify", "games.jsonl").stdout.count("verified") == 2
    shell.run("poker", "export", "games.jsonl", "-o", "all.phhs")
    assert shell.run("verify", "all.phhs").stdout.count("verified") == 8
    hands = tomllib.loads(shell.run("poker", "export", "games.jsonl", "--game", 2).stdout).values()
    gains = [0, 0, 0]
    for hand in hands:
        for seat, stack in zip(hand["seats"], hand["finishing_stacks"], strict=True):
            gains[seat - 1] += stack - 200
    assert gains == games[1].scores


def test_one_hand_is_exported_as_a_seat_saw_it_and_several_do_not_fit_a_phh_file(shell, games):
    words = ["poker", "export", "games.jsonl", "-o", "one.phh"]
    assert "holds one hand, not 8" in shell.refusal(*words)
    assert not (shell.folder / "one.phh").exists()
    shell.run(*words, "--game", 1, "--hand", 1, "--seat", 1)
    dealt = tomllib.loads((shell.folder / "one.phh").read_text())["actions"][:3]
    holes = games[0].copy_for(1).events[0].holes
    assert None in holes
    assert [action[-4:] for action in dealt] == ["".join(hole or "????") for hole in holes]


def test_a_history_is_replayed_in_the_terminal_and_as_a_page(shell):
    told = shell.run("replay", shell.write("hand.phh", HAND)).stdout
    assert "Amounts are in chips of 0.1." in told
    assert "seat 0 is Ann" in told
    assert "Seat 0 has Pair of Aces, Eight, Seven, Four" in told
    assert "Seat 0 wins the pot of 810." in told
    shell.run("replay", "hand.phh", "--html", "hand.html")
    assert (shell.folder / "hand.html").read_text("utf-8").lower().startswith("<!doctype html")
    assert "overwrite" in shell.refusal("replay", "hand.phh", "--html", "hand.phh")


def test_omaha_is_exported_as_po_and_read_back(tmp_path):
    state, games, hands = OMAHA.new(2, hands=2), tmp_path / "games.jsonl", tmp_path / "all.phhs"
    games.write_bytes(record_of(state, play_patiently(state, Random(1))).to_json())
    command.run("poker", "export", games, "-o", hands, "--spectator")
    assert command.run("verify", hands).stdout.count("verified: omaha") == 2
    assert command.run("replay", hands).stdout.startswith("omaha: seat 0")


def test_a_history_as_people_save_it_gives_the_same_verdict(shell):
    typed = HAND.replace("KsTh", "KS 10h").replace("p1 cc", "P1  CC").replace('"NT"', "'nt'")
    (shell.folder / "HAND.PHH").write_text(typed, encoding="utf-8-sig", newline="\r\n")
    assert shell.run("verify", "HAND.PHH").stdout == VERDICT


def test_each_faulty_hand_of_a_file_is_named_with_its_cause(shell):
    hands = [HAND, HAND.replace("cbr 40", "cbr 1.5"), HAND.replace('"NT"', '"FT"')]
    text = "".join(f"[{number}]\n{hand}" for number, hand in enumerate(hands, 1))
    done = shell.run("verify", shell.write("hands.phhs", text), status=1)
    good, illegal, foreign = done.stdout.splitlines(keepends=True)
    assert good == VERDICT
    assert "action 4, 'p3 cbr 1.5'" in illegal
    assert "raise-too-small" in illegal
    assert "FT is fixed-limit Texas hold'em" in foreign
    assert "raise-too-small" in shell.refusal("replay", "hands.phhs", "--game", 2)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [("", "holds no hand"), ("variant = NT", "is not TOML"), ("actions = 3", "not a hand history")],
)
def test_a_file_that_is_no_history_is_refused_in_a_line(shell, text, complaint):
    assert complaint in shell.refusal("verify", shell.write("hand.phh", text))
