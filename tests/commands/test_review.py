from tests.unit.holdem.notation import Felt, record_of


def blunder(shell):
    felt = Felt([200, 200], "AsAh 7c2d").play("raise 200, fold")
    (shell.folder / "games.jsonl").write_bytes(record_of(felt.state, felt.events).to_json())
    return "games.jsonl"


def test_a_review_names_the_move_the_better_one_and_how_sure_it_is(shell):
    said = shell.run("review", blunder(shell), "--seat", 0).stdout
    assert "judged 1 choice of seat 0 (bot0)" in said
    assert "1. At step 3, 'call' was better than 'fold', by about 1" in said
    assert "(clear)" in said
    assert "7c" not in said


def test_a_hand_history_is_reviewed_too(shell):
    shell.run("poker", "export", blunder(shell), "--seat", 0, "-o", "hand.phh")
    [review] = shell.json_lines("review", "hand.phh", "--seat", 0)
    assert [(it["move"], it["better"]) for it in review["mistakes"]] == [("fold", "call")]


def test_a_missing_seat_a_wild_budget_or_a_page_over_the_record_is_refused(shell):
    file = blunder(shell)
    assert "give a --seat: 0 is bot0, 1 is bot1" in shell.refusal("review", file)
    assert "from 1 to 36,000" in shell.refusal("review", file, "--seat", 0, "--budget", 0)
    assert "would overwrite" in shell.refusal("review", file, "--seat", 0, "--html", file)
