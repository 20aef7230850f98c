"""The quick ways that large files and tables take give what the ordinary ways do."""

import pytest

from parlour_ops.terminal import output


@pytest.fixture
def lines(shell):
    """Enough records for `verify` to share them among workers. Spaces make each one long."""
    shell.run("play", "dominoes", "--option", "deals=1", "--games", 60, "--record", "few.jsonl")
    return [line.ljust(200_000) for line in (shell.folder / "few.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("last", ["", "no record"])
def test_verify_says_the_same_on_several_cores(shell, lines, last):
    lines[7] = lines[7].replace('"substituted":[0', '"substituted":[1')
    shell.write("many.jsonl", "\n".join([*lines[:50], last, *lines[50:]]))
    one, two = (shell.run("verify", "many.jsonl", "--workers", n, status=1) for n in (1, 2))
    assert (one.stdout, one.stderr) == (two.stdout, two.stderr)
    assert "game 8: fault" in two.stdout
    assert two.stdout.count("verified") == (49 if last else 59)
    assert ("line 51: not a record" if last else "faults in 1 of 60 games") in two.stderr


def test_a_table_too_long_to_wrap_looks_like_any_other(capsys, monkeypatch):
    def printed():
        output.print_table(
            ["Name", "Mark>", "Why"], [["李 Wu", 7, "late\x1b"], ["Åsa", 100.25, ""]]
        )
        return [line.rstrip() for line in capsys.readouterr().out.splitlines()]

    ordinary = printed()
    monkeypatch.setattr(output, "MAX_WRAPPED_ROWS", 1)
    assert printed() == ordinary
