import pytest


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


def test_equity_says_when_it_is_exact(shell):
    [result] = shell.json_lines("poker", "equity", "AhKh", "QsQd")
    assert result["equity"] == pytest.approx([0.462145, 0.537855], abs=1e-6)
    assert result["exact"] is True
    shown = shell.run("poker", "equity", "Ah Kh", "QQ", "--board", "Qh7h2c2d", "--dead", "2h2s")
    assert shown.stdout.split()[-10:] == [
        *("Ah", "Kh", "0.00%", "0.00%", "0.00%"),
        *("QQ", "100.00%", "100.00%", "0.00%"),
        "Exact.",
    ]


def test_a_sampled_equity_states_its_error_and_its_seed(shell):
    shown = shell.run("poker", "equity", *["random"] * 3, "--samples", 5000, "--seed", 7).stdout
    assert "standard error" in shown
    assert shown.endswith("From 5,000 samples, with seed 7.\n")


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["eval", "As 8s Ac Kd Ks 8s 3s"], "the card 8s is repeated"),
        (["eval", "As", "Kx"], "unknown card 'Kx'"),
        (["equity", "AhKh"], "2 to 9 hands are needed, not 1"),
        (["equity", "AhKh", "QQ++"], "unknown hand 'QQ++'"),
    ],
)
def test_a_mistake_gets_one_line(shell, words, complaint):
    assert complaint in shell.refusal("poker", *words)
