"""`parlour compare`: its verdicts, its fixed samples, and what a paper needs of it."""

import csv
import shlex

import pytest

from parlour import read_records

SMALL = "--game", "dominoes", "--option", "deals=1", "--workers", 1
BROKEN = "import nosuch"
MOVES_ONCE = """
    class Bot:
        def play(self, turn):
            self.play = None
            return turn.default
"""


def test_a_fixed_sample_plays_every_deal_and_its_own_command_repeats_it(shell):
    bot = shell.write("bot.py", "def play(turn, last=False): return turn.moves[-1 if last else 0]")
    [first] = shell.json_lines(
        "compare", f"{bot}?Last=true", bot, *SMALL, "--deals", 12, "--games-csv", "games.csv"
    )
    assert (first["method"], first["deals"], first["options"]["deals"]) == ("fixed", 12, 1)
    assert len(first["provenance"]["hashes"]["a"]) == 64
    assert shell.json_lines(*shlex.split(first["command"])[1:]) == [first]
    rows = list(csv.DictReader((shell.folder / "games.csv").open()))
    totals = {
        name: sum(int(it["score"]) for it in rows if it["entrant"] == name)
        for name in ("bot", "bot?Last=True")
    }
    assert len(rows) == 12 * 2 * 4
    assert first["difference"] == pytest.approx((totals["bot"] - totals["bot?Last=True"]) / 24)
    assert totals["bot"] != totals["bot?Last=True"]


def test_a_margin_ends_a_comparison_of_equals(shell):
    sentence = shell.run(
        "compare", "heuristic", "heuristic", *SMALL, "--margin", 5, "--seed", 1
    ).stdout
    assert "no further apart than 5 points a game" in sentence


def test_an_interrupted_run_resumes_from_its_records(shell):
    words = (
        "compare",
        "heuristic",
        "random",
        *SMALL,
        "--deals",
        10,
        "--seed",
        1,
        "--record",
        "games.jsonl",
    )
    [whole] = shell.json_lines(*words)
    path = shell.folder / "games.jsonl"
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(lines[:7]) + lines[7][:50])
    assert shell.json_lines(*words) == [whole]
    assert path.read_bytes().startswith(b"".join(lines[:7]))
    assert len({record.id for record in read_records(path)}) == len(list(read_records(path))) == 20


def test_games_are_reused_only_for_the_same_weights_and_parameters_and_that_is_said(shell):
    shell.write("net.py", "def play(turn, w, n=0): return turn.moves[int(open(w).read())]")
    name = "a-long-name-for-the-weights.txt"

    def run(weights, more=""):
        words = *SMALL, "--deals", 2, "--seed", 1, "--record", "r.jsonl"
        spec = f"net.py?w={shell.write(name, weights)}{more}"
        return shell.run("compare", spec, "heuristic", *words).stderr

    assert "Resuming" not in run("0")
    assert "Those games are reused, and were played from 20" in run("0")
    assert "Resuming" not in (said := run("-1"))
    assert "r.jsonl holds games of other bots or terms" in said
    assert "Resuming" not in run("-1", "&n=1")


@pytest.mark.parametrize("sample", [("--deals", 20), ("--max-deals", 20)], ids=lambda w: w[0])
def test_heads_up_it_gives_what_a_wins_and_not_twice_that(shell, sample):
    """The folder loses the small blind and the big blind in turn: 75 big blinds in 100 hands."""
    raiser = "def play(turn): return turn.legal[-1].move(turn.legal[-1].most)"
    folder = "def play(turn): return 'fold'"
    bots = shell.write("raiser.py", raiser), shell.write("folder.py", folder)
    table = "--game", "holdem", "--players", 2, "--option", "hands=2", "--workers", 1
    [result] = shell.json_lines("compare", *bots, *table, *sample)
    assert (result["a_wins"]["mean"], result["in_unit"]["difference"]) == (75, 150)
    halves = [end / 2 for end in result["in_unit"]["interval"]]
    assert result["a_wins"]["interval"] == pytest.approx(halves)
    said = shell.run("compare", *bots[::-1], *table, *sample).stdout
    assert "folder loses 75" in said
    assert said.count("big blinds") == 1


@pytest.mark.long
def test_a_verdict_that_rests_on_forfeits_says_so(shell):
    broken = shell.write("broken.py", MOVES_ONCE)
    [result] = shell.json_lines("compare", "random", broken, *SMALL, "--deals", 40, "--seed", 1)
    assert (result["verdict"], result["rests_on_forfeits"], result["clean"]["deals"]) == (
        "a",
        True,
        0,
    )
    said = shell.run(
        "compare", "heuristic", "random", *SMALL, "--field", broken, "--deals", 150, "--seed", 1
    ).stdout
    assert "rests on forfeits" in said
    assert "The field forfeited" in said


def test_two_bots_that_never_load_are_an_error(shell):
    done = shell.run(
        "compare", shell.write("a.py", BROKEN), shell.write("b.py", BROKEN), *SMALL, status=1
    )
    assert "nothing to compare" in done.stderr
    assert "No module named 'nosuch'" in done.stderr


@pytest.mark.parametrize("sample", [("--deals", 1), ("--deals", 10_000), ()])
def test_a_bot_that_never_moves_is_not_measured(shell, sample):
    bot = shell.write("bot.py", "def play(turn, greed=1): return turn.default")
    done = shell.run("compare", "random", f"{bot}?gred=2", *SMALL, *sample, status=1)
    assert "no parameter gred; it has greed" in done.stderr
    assert "bot?gred=2 fails at its first move in every game" in done.stderr
    assert done.stdout == ""


def test_a_budget_may_have_its_digits_in_groups(shell):
    words = "random", *SMALL, "--deals", 3, "--seed", 1
    leads = {
        shell.json_lines("compare", f"search?budget={budget}", *words)[0]["difference"]
        for budget in ("2000", "2,000", "2_000")
    }
    assert len(leads) == 1


def test_a_result_is_also_given_in_the_games_own_unit(shell):
    words = (
        "compare",
        "heuristic",
        "random",
        "--game",
        "holdem",
        "--option",
        "hands=2",
        "--deals",
        5,
    )
    [result] = shell.json_lines(*words, "--workers", 1)
    assert result["unit"] == "big blinds for 100 hands"
    assert result["in_unit"]["difference"] == pytest.approx(result["difference"] / 2 * 50)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("search?depth=2 random", "no parameter depth; it has budget"),
        ("search?budget=0 random", "budget is a whole number from 1"),
        ("search?budget random", "NAME=VALUE"),
        ("random random --deals 5 --max-deals 5", "either"),
        ("random random --margin nan", "above 0"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(shell, words, cause):
    assert cause in shell.refusal("compare", *words.split(), "--game", "dominoes")


@pytest.mark.long
@pytest.mark.timeout(1800)
@pytest.mark.parametrize(
    "game", ["dominoes", "guillotine", "carcassonne", "holdem", "omaha", "tarot"]
)
def test_heuristic_over_random_is_decided_soon_at_the_default_options(shell, game):
    most = 1000 if game == "tarot" else 300
    [result] = shell.json_lines(
        "compare", "heuristic", "random", "--game", game, "--seed", 1, "--max-deals", most
    )
    print(game, result["deals"])
    assert result["verdict"] == "a"
