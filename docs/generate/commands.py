"""The reference of the command line, made from each command's help."""

import inspect
from collections.abc import Iterator

import click

from parlour_ops.cli import SECTIONS, parlour
from parlour_ops.examples import EXAMPLES


def commands_page() -> Iterator[str]:
    yield "# Commands\n"
    yield "`parlour COMMAND --help` prints the same text.\n"
    for heading, section in SECTIONS.items():
        yield f"## {heading}\n"
        for name in section:
            yield from _command(parlour.get_command(click.Context(parlour), name), name)


def _command(command: click.Command | None, name: str) -> Iterator[str]:
    assert command is not None
    if isinstance(command, click.Group):
        for word, inner in sorted(command.commands.items()):
            yield from _command(inner, f"{name} {word}")
        return
    context = click.Context(command)
    usage = " ".join(["parlour", name, *command.collect_usage_pieces(context)[1:]])
    description = inspect.cleandoc(command.help or "").replace("\b\n", "")
    example = f"parlour {name} {EXAMPLES[name]}".strip()
    yield f"### parlour {name}\n\n`{usage}`\n\n{description}\n\n```sh\n{example}\n```\n"
    if options := [each for each in command.params if isinstance(each, click.Option)]:
        yield "| Option | Meaning |\n|---|---|"
        for option in options:
            typed, _ = option.get_help_record(context) or ("", "")
            cells = f"`{typed}`", option.help or ""
            yield "| {} | {} |".format(*(cell.replace("|", "\\|") for cell in cells))
        yield ""
