"""Which column of a gradebook takes an assignment's marks, and which go back with it."""

import re
from collections.abc import Iterable
from typing import Final, NamedTuple

from parlour import ParlourError
from parlour._text import printable
from parlour_course.class_lists.columns import MOODLE_EXPORTED, MOODLE_MOST, Platform
from parlour_course.class_lists.roster import Roster
from parlour_course.class_lists.sheet import Row, headings_of, number_in, plain, roster_fault

_MARK: Final = "grade mark score note bewertung calificacion nota"
_FEEDBACK: Final = (
    "feedbackcomments feedbackparcommentaires feedbackalskommentar comentariosderetroalimentacion"
)
_LAST: Final = f"{MOODLE_EXPORTED} endoflineindicator"
_DECORATED: Final = {
    Platform.CANVAS: r"(?P<title>.+) \(\d+\)",
    Platform.BLACKBOARD: (
        r"(?P<title>.+?) ?\[[^\[:]*: ?(?P<sum>[^\d\]]*)(?P<most>[\d.,]+) ?(?P<kind>[^\]]*)\] ?\|\d+"
    ),
    Platform.BRIGHTSPACE: (
        r"(?P<title>.+?) (?P<kind>(?:Points|Weighted|Text) Grade|(?:Scheme|Grade) Symbol)"
        r"(?: <(?:.*?MaxPoints:(?P<most>[\d.,]+))?.*>)?"
    ),
    Platform.MOODLE: r"(?P<title>.+) \((?P<kind>[^()]+)\)",
    Platform.OTHER: r"(?P<title>.+?) ?[(\[]?(?:/|out of|sur) ?(?P<most>[\d.,]+)[)\]]?",
}
"""What each platform writes around an assignment's title."""
_NOT_POINTS: Final = re.compile(
    r"percentage|pourcentage|prozent.*|porcentaje|letter|lettre|note|letra|complete.*"
    r"|text.*|weighted.*|.*symbol"
)
_FEEDBACK_KINDS: Final = ("feedback", "retroalimentacion")
_CANVAS_DROPS: Final = re.compile(
    r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade|Status)"
)


class Heading(NamedTuple):
    titles: set[str]
    """The titles that name it, as `_title_key` spells them."""
    most: float | None
    kind: str
    is_total: bool


class MarkColumn(NamedTuple):
    at: int
    """Its number, which is one past the last if it is new."""
    heading: str
    is_new: bool
    most: float | None
    """Its points, if the file gives them."""
    feedback: int | None


def mark_column(book: Roster, header: Row, column: str, title: str, most: float) -> MarkColumn:
    """Choose the column for marks out of `most`, or refuse one that would harm them."""
    platform = book.columns.platform
    headings = [_read_heading(text, platform) for text in header.cells]
    found = _named(book, header, headings, column, title)
    if not found:
        return _new_column(platform, header, column or title, most)
    if len(found) > 1:
        listed = " or ".join(f"'{printable(header.cell(at), 100)}'" for at in found[:8])
        raise roster_fault(f"the mark could go under {listed}; choose with --column")
    [at], text = found, header.cell(found[0])
    _check_canvas_reads(text, platform)
    columns = book.columns
    details = columns.identifying + columns.section + columns.every(_LAST)
    if at in details or not _takes_points(headings[at]):
        raise _refusal(text, "takes no marks in points")
    given = {headings[at].most, *_listed_points(book, header, at)}
    for points in given:
        if points is not None and points != most:
            raise _refusal(text, f"is out of {points:g}, and the marks are out of {most:g}")
    points = most if most in given else None
    return MarkColumn(at, text, False, points, _feedback_column(book, headings, at))


def kept_columns(book: Roster, header: Row, chosen: MarkColumn) -> list[int]:
    """Return the columns that go back, in their order. No other holds a mark."""
    columns = book.columns
    if columns.platform is Platform.MOODLE_WORKSHEET:  # all of it is about this assignment
        return list(range(len(header.cells)))
    kept = {*columns.identifying, *columns.section, chosen.at}
    if columns.platform is Platform.CANVAS:  # its importer counts the columns up to the section
        kept.update(columns.every("integrationid rootaccount"))
    if chosen.feedback is not None:
        kept.update([chosen.feedback, *columns.every("feedbackformat")])
    return sorted(kept) + columns.every(_LAST)


def _title_key(title: str) -> str:
    return " ".join(re.split(r"[\s_-]+", title.strip().casefold()))


def _read_heading(text: str, platform: Platform) -> Heading:
    text = " ".join(text.split())
    found = re.fullmatch(_DECORATED[platform], text[:500]) if platform in _DECORATED else None
    parts = found.groupdict("") if found else {}
    titles = [parts.get("title", text)]
    if platform is Platform.MOODLE:  # as in "Assignment: Final bot"
        titles.append(titles[0].partition(": ")[2])
    most, kind = number_in(parts.get("most", "")), plain(parts.get("kind", ""))
    return Heading(set(map(_title_key, titles)) - {""}, most, kind, bool(parts.get("sum")))


def _takes_points(heading: Heading) -> bool:
    is_other = heading.kind in _FEEDBACK_KINDS or _NOT_POINTS.fullmatch(heading.kind)
    return not (heading.is_total or is_other)


def _named(
    book: Roster, header: Row, headings: list[Heading], column: str, title: str
) -> list[int]:
    """Return the columns that the teacher or the title names, or a worksheet's one mark column."""
    if book.columns.platform is Platform.MOODLE_WORKSHEET:
        found = book.columns.every(_MARK)[:1]
        if not found or (column and plain(column) != book.columns.headings[found[0]]):
            raise roster_fault(
                "Moodle's worksheet takes marks only in its own column of grades, and cannot "
                f"take '{printable(column or title, 60)}'; it has {headings_of(header)}"
            )
        if not book.columns.every(MOODLE_MOST):
            raise _refusal(header.cell(found[0]), "takes a scale, and not points")
        return found
    wanted = _title_key(column or title)
    titled = [at for at, heading in enumerate(headings) if wanted in heading.titles]
    found = [at for at, text in enumerate(header.cells) if column and _title_key(text) == wanted]
    found = found or [at for at in titled if _takes_points(headings[at])] or titled
    if found or column or book.columns.platform is not Platform.OTHER:
        return found
    usual = [
        at for at, one in enumerate(headings) if set(map(plain, one.titles)) & {*_MARK.split()}
    ]
    rows = [row for row in book.sheet.rows if row.line in book.students]
    # A column that has marks already may be another assignment's.
    return usual if len(usual) == 1 and not any(row.cell(usual[0]) for row in rows) else []


def _new_column(platform: Platform, header: Row, title: str, most: float) -> MarkColumn:
    _check_canvas_reads(title, platform)
    if platform in (Platform.CANVAS, Platform.BLACKBOARD) and re.search(r"\(\d+\)$|\|\d+$", title):
        raise roster_fault(
            f"{platform.value} would take the number in '{printable(title, 100)}' for another "
            f"assignment's; choose with --column among {headings_of(header)}"
        )
    if platform is Platform.BRIGHTSPACE:
        title = f"{title} Points Grade <Numeric MaxPoints:{most:g}>"
    has_points = platform in (Platform.CANVAS, Platform.BRIGHTSPACE)
    return MarkColumn(len(header.cells), title, True, most if has_points else None, None)


def _check_canvas_reads(heading: str, platform: Platform) -> None:
    if platform is Platform.CANVAS and (found := _CANVAS_DROPS.search(heading)):
        raise _refusal(heading, f"has '{found[0]}' in its heading, so Canvas would not import it")


def _listed_points(book: Roster, header: Row, at: int) -> Iterable[float]:
    """Return the points that rows give a column: Canvas has a row for them, and Moodle a column."""
    rows = [row for row in book.sheet.rows if row.line > header.line]
    if book.columns.platform is Platform.MOODLE_WORKSHEET:
        at = book.columns.every(MOODLE_MOST)[0]
    elif book.columns.platform is Platform.CANVAS:
        first = min(book.students)
        ids = book.columns.platform_id[0]
        rows = [
            row
            for row in rows
            if not row.cell(ids) and (row.line < first or "Points Possible" in row.cell(0))
        ]
    else:
        return []
    return [points for row in rows if (points := number_in(row.cell(at))) is not None]


def _feedback_column(book: Roster, headings: list[Heading], at: int) -> int | None:
    found = []
    if book.columns.platform is Platform.MOODLE_WORKSHEET:
        found = book.columns.every(_FEEDBACK)
    elif book.columns.platform is Platform.MOODLE:
        found = [
            other
            for other, heading in enumerate(headings)
            if heading.kind in _FEEDBACK_KINDS and heading.titles == headings[at].titles
        ]
    elif sum(heading.most is not None for heading in headings) == 1:
        found = book.columns.every("feedbacktolearner")  # in Blackboard's export of one column
    return found[0] if found else None


def _refusal(heading: str, why: str) -> ParlourError:
    return roster_fault(
        f"the column '{printable(heading, 100)}' {why}; change that, or name another with --column"
    )
