"""Printing to the terminal. Control characters in users' text are escaped."""

from collections.abc import Iterable, Sequence
from typing import Final

import click
import msgspec
from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.table import Table
from rich.text import Text

from parlour._text import printable

MAX_WRAPPED_ROWS: Final = 2100
"""Wrapping takes about a millisecond a row. This many rows hold the largest class."""


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A heading that ends in `>` is aligned to the right."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    if len(cells) > MAX_WRAPPED_ROWS:
        _print_unwrapped(headings, cells)
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in headings:
        side: JustifyMethod = "right" if heading.endswith(">") else "left"
        table.add_column(heading.rstrip(">"), justify=side, overflow="fold")
    for row in cells:
        table.add_row(*map(Text, row))
    console = Console()
    console.width = console.width if console.is_terminal else 200
    console.print(table)


def _print_unwrapped(headings: Sequence[str], rows: list[list[str]]) -> None:
    rows = [[heading.rstrip(">") for heading in headings], *rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(heading: str, width: int, cell: str) -> str:
        space = " " * (width - cell_len(cell))
        return space + cell if heading.endswith(">") else cell + space

    top, *lines = ("   ".join(map(padded, headings, widths, row)) for row in rows)
    click.echo("\n".join([top, "─" * cell_len(top), *map(str.rstrip, lines)]))


def print_line(text: str, *, err: bool = False) -> None:
    click.echo(printable(text), err=err)


def print_json(*values: object) -> None:
    for value in values:
        click.echo(msgspec.json.encode(value))
