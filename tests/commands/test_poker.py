import pytest

from tests.support.in_process import command


def test_eval_names_the_hand_in_one_argument_or_many(shell):
    line = "Fours Full of Kings: 4d 4h 4s Kc Ks (value 288)\n"
    assert shell.run("poker", "eval", "Ks", "4h", "4d,", "kc4S", "10♦").stdout == line
    assert shell.json_lines("poker", "eval", "Ks 4h 4d Kc 4s") == [
        {
            "value": 288,
            "group": 3,
            "ranks": ["4", "K"],
            "cards": ["4d", "4h", "4s", "Kc", "Ks"],
            "description": "Fours Full of Kings",
        }
    ]


def test_equity_says_when_it_is_exact():
    [result] = command.json_lines("poker", "equity", "AhKh", "QsQd")
    assert result["equity"] == pytest.approx([0.462145, 0.537855], abs=1e-6)
    assert result["exact"] is True
    shown = command.run("poker", "equity", "Ah Kh", "QQ", "--board", "Qh7h2c2d", "--dead", "2h2s")
    assert shown.stdout.split()[-10:] == [
        *("Ah", "Kh", "0.00%", "0.00%", "0.00%"),
        *("QQ", "100.00%", "100.00%", "0.00%"),
        "Exact.",
    ]


def test_a_sampled_equity_states_its_error_and_its_seed():
    shown = command.run("poker", "equity", *["random"] * 3, "--samples", 5000, "--seed", 7).stdout
    assert "standard error" in shown
    assert shown.endswith("From 5,000 samples, with seed 7.\n")


def test_omaha_is_valued_and_has_an_equity():
    shown = command.run("poker", "eval", "--omaha", "Ah Kc Qd Jd", "--board", "2h5h8h9hKh").stdout
    assert shown.startswith("Pair of Kings, Ace, Nine, Eight: Kc Kh Ah 9h 8h")
    shown = command.run("poker", "equity", "AhKhQdJd", "AsAc2d3d").stdout
    assert shown.split()[-9:-7] == ["AhKhQdJd", "39.34%"]


def test_the_grid_shows_each_hand_of_the_first_range():
    words = ["poker", "equity", "QsQd", "[50]AA[/50], AK", "--board", "Kc7d2h", "--grid"]
    lines = [line.split() for line in command.run(*words).stdout.splitlines()]
    assert [line[:3] for line in lines[:4]] == [
        ["AA", "AKs", "AQs"],
        ["91.6", "91.5", "."],
        ["AKo", "KK", "KQs"],
        ["91.2", ".", "."],
    ]
    assert {len(line) for line in lines[:26]} == {13}
    assert (lines[-2][:2], lines[-1]) == (["Player", "2"], ["Exact."])
    [found] = command.json_lines(*words)
    assert found["grid"][0][:3] == pytest.approx([0.916, 0.915, None], abs=5e-4)
    assert found["hands"]["AsAh"]["frequency"] == pytest.approx(0.5 / 15)


def test_a_range_is_shown_with_its_weights():
    lines = command.run("poker", "range", "0.5(AA),", "KK").stdout.splitlines()
    assert (lines[1].split()[0], lines[3].split()[1]) == ("50.0", "100.0")
    assert lines[-1] == "12 combos, weighing 9: 0.7% of all hands."


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["eval", "As 8s Ac Kd Ks 8s 3s"], "the card 8s is repeated"),
        (["eval", "As", "Kx"], "unknown card 'Kx'"),
        (["equity", "AhKh"], "2 to 9 hands are needed, not 1"),
        (["equity", "AhKh", "QQ++"], "unknown hand 'QQ++'"),
        (["equity", "AhKhQdJd", "AsAc"], "the hands differ in size"),
    ],
)
def test_a_mistake_gets_one_line(words, complaint):
    assert complaint in command.refusal("poker", *words)
