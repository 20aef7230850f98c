import shlex

import click
import pytest

from parlour_ops.cli import parlour
from parlour_ops.examples import EXAMPLES


def commands(group=parlour, path=()):
    context = click.Context(group)
    for word in group.list_commands(context):
        command = group.get_command(context, word)
        yield " ".join((*path, word)), command
        if isinstance(command, click.Group):
            yield from commands(command, (*path, word))


ALL = dict(commands())


def test_only_commands_have_examples():
    assert EXAMPLES.keys() == {name for name in ALL if not isinstance(ALL[name], click.Group)}


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_commands_help_has_an_example_that_it_accepts(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PARLOUR_URL", "amqp://alice:secret@127.0.0.1:1/%2F")  # nothing connects
    for file in ("mybot.py", "games.jsonl", "submissions.zip", "hall.backup"):
        (tmp_path / file).touch()
    for file in ("class.toml", "class.csv", "grades.csv"):
        (tmp_path / file).touch()
    with ALL[name].make_context(name, shlex.split(EXAMPLES[name])) as context:
        assert f"parlour {name} {EXAMPLES[name]}".strip() in context.get_help()


@pytest.mark.parametrize("name", sorted(ALL.keys() - EXAMPLES.keys()))
def test_no_line_in_a_list_of_commands_is_cut_off(name):
    assert "..." not in ALL[name].get_help(click.Context(ALL[name])).partition("Commands:")[2]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("tourn", "tournament"), ("submissions ext", "extend"), ("play tarot --rec", "--record")],
)
def test_the_shell_completes_commands_and_options(shell, typed, offered):
    shell.environment |= {
        "_PARLOUR_COMPLETE": "bash_complete",
        "COMP_WORDS": f"parlour {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    assert shell.run().stdout == f"plain,{offered}\n"
