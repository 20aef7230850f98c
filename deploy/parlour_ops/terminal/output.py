"""Printing to the terminal. Control characters in users' text are escaped."""

from collections.abc import Iterable, Sequence

import click
import msgspec
from rich import box
from rich.console import Console, JustifyMethod
from rich.table import Table
from rich.text import Text

from parlour._text import printable


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A heading that ends in `>` is aligned to the right."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in headings:
        side: JustifyMethod = "right" if heading.endswith(">") else "left"
        table.add_column(heading.rstrip(">"), justify=side, overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    console = Console()
    console.width = console.width if console.is_terminal else 200
    console.print(table)


def print_line(text: str, *, err: bool = False) -> None:
    click.echo(printable(text), err=err)


def print_json(*values: object) -> None:
    for value in values:
        click.echo(msgspec.json.encode(value))
