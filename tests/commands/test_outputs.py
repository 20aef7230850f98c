"""No command adds to or replaces a file that is not of its own kind, without asking."""

import pytest

from parlour import read_records

ONE_HAND = "--option", "deals=1", "--seed", 1
PLAY = "play", "dominoes", *ONE_HAND
COMPARE = "compare", "random", "random", "--game", "dominoes", *ONE_HAND, "--deals", 1
RUN = "tournament", "run", "cup.toml", "--workers", 1
CUP = 'game = "dominoes"\ndeals = 1\noptions.deals = 1\nentrants = ["random", "heuristic"]'


@pytest.mark.parametrize("words", [PLAY, COMPARE, RUN], ids=lambda words: words[0])
@pytest.mark.parametrize("notes", ["Buy milk.\n", "{", '{"format": "A4"}', 'Notes\n{"format":1,'])
def test_records_are_never_added_to_a_file_of_notes(shell, words, notes):
    shell.write("cup.toml", CUP)
    shell.write("notes.txt", notes)
    assert "not a file of records" in shell.refusal(*words, "--record", "notes.txt")
    assert (shell.folder / "notes.txt").read_text() == notes


@pytest.mark.parametrize("kept", [-1, -50], ids=["no line end", "half a line"])
def test_a_file_of_records_is_added_to_after_a_crash(shell, kept):
    path = shell.folder / "games.jsonl"
    shell.run(*PLAY, "--games", 2, "--record", path)
    path.write_bytes(path.read_bytes()[:kept])
    shell.run(*PLAY, "--record", path)
    assert len(list(read_records(path))) == (3 if kept == -1 else 2)


def test_a_file_that_parlour_wrote_is_replaced_only_by_its_own_kind(shell):
    shell.write("cup.toml", CUP)
    shell.run(*RUN, "--csv", "out.csv")
    shell.run("tournament", "standings", "--csv", "out.csv")
    standings = (shell.folder / "out.csv").read_bytes()
    asked = shell.run("tournament", "standings", "--games-csv", "out.csv", status=1)
    assert "did not write it as a list of games. Replace it?" in asked.stderr
    assert (shell.folder / "out.csv").read_bytes() == standings


@pytest.mark.parametrize("other", ["--record", "--html"])
def test_one_file_cannot_take_two_outputs(shell, other):
    shell.write("cup.toml", CUP)
    assert "two outputs" in shell.refusal(*RUN, "--csv", "out", other, "./out")
