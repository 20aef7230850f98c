"""`parlour game new` and `parlour game check`, and the faults that the check must find."""

import re
import subprocess
import sys

import pytest

from tests.support.shell import ROOT

SPOILED = {
    "a copy that shares state": ("copy", "moves=self.moves.copy())", "moves=self.moves)"),
    "a listed move that is refused": (
        "listed as legal, and is refused",
        "if move not in self.legal():",
        'if move not in self.legal() or (move, self.cards[1]) == ("call", "J"):',
    ),
    "a refused move that changes the state": (
        "refused has changed the state",
        "        if move not in self.legal():  # before anything is changed\n",
        "        if move not in self.legal():\n            self.moves.append(move)\n",
    ),
    "an imagine that forgets the moves": (
        "disagrees with the view",
        "cards, self.moves.copy(),",
        "cards, [],",
    ),
    "an imagine that changes the seat's own card": (
        "disagrees with the view",
        "tuple(card or unseen.pop() for card in self.cards)",
        "tuple(rng.sample(CARDS, 2))",
    ),
    "an imagine that swaps the cards": (
        "disagrees with the view",
        "for card in self.cards)",
        "for card in self.cards)[::-1]",
    ),
    "a conceal that hides nothing": (
        "depends on hidden cards",
        "card if seat == viewer else None",
        "card",
    ),
    "a view that peeks at the state": (
        "depends on hidden cards",
        "        return [outcome]",
        "        GameView.peek = cards\n        return [outcome]",
        '" ".join(self.moves)]',
        "str(self.peek)]",
    ),
    "a prompt that depends on hidden cards": (
        "disagrees with the view",
        'else "a check or a bet"',
        'else f"a check or a bet against {self.cards}"',
    ),
    "a record that does not replay": (
        "does not replay",
        "    scores: tuple[int, ...]\n",
        "    scores: list[int]\n",
    ),
    "a draw that ignores its luck": ("different draws", "luck(self.finished)", "Random()"),
    "a bot that breaks the rules": ("illegal move", 'else "check"', 'else "wait"'),
    "rules that raise": (
        "ZeroDivisionError at .*, line",
        "gain = chips",
        "gain = chips // (2 - chips)",
    ),
}


def register(shell, *changes):
    """As `pip install` would, but in no time."""
    shell.run("game", "new", "kuhn")
    source = shell.folder / "kuhn/kuhn_game/__init__.py"
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source.read_text()
        source.write_text(source.read_text().replace(old, new))
    (shell.folder / "kuhn/kuhn-1.dist-info").mkdir()
    shell.write("kuhn/kuhn-1.dist-info/METADATA", "Name: kuhn\n")
    shell.write(
        "kuhn/kuhn-1.dist-info/entry_points.txt", "[parlour.games]\nkuhn = kuhn_game:GAME\n"
    )
    shell.environment["PYTHONPATH"] = str(shell.folder / "kuhn")


@pytest.mark.long
def test_a_new_game_installs_passes_the_check_and_plays(shell):
    shell.run("game", "new", "My-Game")
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", "site", "./My-Game"]
    subprocess.run(install, cwd=shell.folder, check=True)
    shell.environment["PYTHONPATH"] = str(shell.folder / "site")
    assert "passes every check" in shell.run("game", "check", "my-game").stdout
    [played] = shell.json_lines("play", "my-game", "--bot", "random", "--record", "games.jsonl")
    assert (sum(played["scores"]), played["ejections"]) == (0, [])
    shell.run("replay", "games.jsonl", "--html", "game.html")
    assert "parlour_web/generic.js" in (shell.folder / "game.html").read_text()


@pytest.mark.parametrize("fault", SPOILED)
def test_a_spoiled_game_fails_with_a_seed_that_shows_it_again(shell, fault):
    expected, *changes = SPOILED[fault]
    register(shell, *changes)
    failed = shell.run("game", "check", "kuhn", status=1)
    report = failed.stdout.splitlines()[-1]
    assert re.search(expected, report)
    seed = failed.stderr.split()[-1]
    again = shell.run("game", "check", "kuhn", "--seed", seed, status=None)
    if "luck" not in fault:  # which is the one fault that no seed governs
        assert (again.returncode, again.stdout.splitlines()[-1]) == (1, report)


@pytest.mark.parametrize(
    ("name", "cause"), [("tarot", "already"), ("2x", "letter"), (".", "letter")]
)
def test_a_name_that_cannot_be_a_games_is_refused(shell, name, cause):
    assert cause in shell.refusal("game", "new", name)


def test_an_installed_fifth_game_does_not_disturb_these_tests(shell):
    register(shell)
    collect = [sys.executable, "-m", "pytest", "--collect-only", "-q", "tests/battery"]
    done = subprocess.run(
        collect, cwd=ROOT, env=shell.environment, capture_output=True, text=True, check=True
    )
    assert "[kuhn" not in done.stdout
