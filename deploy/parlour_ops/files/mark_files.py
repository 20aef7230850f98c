"""The files that marks go into: a list, the gradebook, and a page for each student."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import click

from parlour._remote.marked_games import MarkedGame
from parlour.messages.accounts import Student
from parlour.messages.marks import Mark
from parlour_course.marks.text import marks_csv
from parlour_course.platforms.gradebook import Filled
from parlour_ops.arguments import Command
from parlour_ops.files import outputs
from parlour_ops.files.outputs import Output
from parlour_ops.terminal.output import print_line
from parlour_web.pages.mark_page import mark_page


def mark_file_options(command: Command) -> Command:
    csv = click.option(
        "--csv", type=outputs.FILE, help="Write the marks with their reasons; - prints them."
    )
    out = click.option(
        "--out", type=outputs.FILE, help="Write the gradebook, with the marks filled in."
    )
    column = click.option(
        "--column", default="", metavar="HEADING", help="The gradebook's column for the mark."
    )
    encoding = click.option(
        "--encoding", help="The gradebook's, if it is neither Unicode nor Windows-1252."
    )
    folder = click.Path(file_okay=False, path_type=Path)
    pages = click.option("--pages", type=folder, help="Write a page for each here.")
    return csv(out(column(encoding(pages(command)))))


def marked_copy(gradebook: Path) -> Path:
    return gradebook.with_stem(f"{gradebook.stem}-marked")


class MarkFiles(NamedTuple):
    subject: str
    csv: Path | None
    gradebook: Path | None
    pages: Path | None

    def require_writable(self) -> None:
        paths = {Output.MARKS: self.csv, Output.GRADEBOOK: self.gradebook}
        outputs.require_writable(paths, subject=self.subject)

    def write(
        self,
        marks: Sequence[Mark],
        students: Mapping[str, Student],
        filled: Filled | None,
        *,
        is_piped: bool,
    ) -> None:
        if self.csv:
            outputs.write(self.csv, Output.MARKS, marks_csv(marks, students), self.subject)
        if filled and (path := self.gradebook):
            outputs.write(path, Output.GRADEBOOK, filled.content, self.subject, is_private=True)
            for note in (*filled.notes, f"Gradebook: {path}"):
                print_line(note, err=is_piped)

    def write_pages(
        self,
        title: str,
        marks: Sequence[Mark],
        games: Iterable[list[MarkedGame]],
        address: str | None,
    ) -> None:
        """The pages show games, so first note that their deals are shown."""
        assert self.pages is not None
        self.pages.mkdir(mode=0o700, parents=True, exist_ok=True)
        for mark, own_games in zip(marks, games, strict=True):
            stem = outputs.file_stem(mark.player if mark.is_teams else mark.name)
            path = self.pages / f"{stem}.html"
            outputs.require_writable({Output.FEEDBACK: path}, subject=self.subject)
            page = mark_page(title, mark, own_games, address)
            outputs.write(path, Output.FEEDBACK, page, self.subject, is_private=True)
