"""The cells of a class list or a gradebook, as a platform or a spreadsheet saves it."""

import codecs
import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Final, NamedTuple

from charset_normalizer import from_bytes

from parlour import ErrorCode, ParlourError
from parlour._text import printable
from parlour._text.spreadsheet import as_text

MAX_BYTES: Final = 1 << 20
MAX_UNPACKED_BYTES: Final = 16 << 20
MAX_LINES: Final = 10_000
MAX_COLUMNS: Final = 1000
HEADER_WITHIN: Final = 20

_ENCODINGS: Final = ["utf_8", "utf_16", "cp1252"]
"""A short list is too little to tell the 8-bit encodings apart, so the others must be named."""


class Row(NamedTuple):
    line: int
    cells: list[str]
    """The cells exactly as they were written."""

    def cell(self, column: int) -> str:
        """Return a cell's text, without the apostrophe that stops a number or a formula."""
        text = self.cells[column].strip() if column < len(self.cells) else ""
        return re.sub(r"^'(?=[\d=+@-])", "", text)


@dataclass(frozen=True)
class Sheet:
    rows: list[Row]
    delimiter: str = ""
    encoding: str = ""
    workbook: bytes = b""

    @property
    def is_unicode(self) -> bool:
        return bool(self.workbook) or codecs.lookup(self.encoding).name.startswith("utf")

    def saved(self, rows: Sequence[Sequence[str | float]], *, has_decimal_comma: bool) -> bytes:
        """Return a file of these rows, in this sheet's format."""
        if self.workbook:
            return _saved_workbook(rows)

        def written(value: str | float) -> object:
            if isinstance(value, str):
                return as_text(value)
            return f"{round(value, 4):.12g}".replace(".", "," if has_decimal_comma else ".")

        writer = csv.writer(text := io.StringIO(), delimiter=self.delimiter)
        writer.writerows(map(written, cells) for cells in rows)
        try:
            return text.getvalue().encode(self.encoding)
        except UnicodeEncodeError as error:
            raise roster_fault(
                f"the gradebook is in {self.encoding}, which has no '{error.object[error.start]}'; "
                "save it as CSV UTF-8 or .xlsx"
            ) from None


def plain(text: str) -> str:
    """Return the text without capitals, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text[:200]).casefold()))


def read_sheet(path: Path, encoding: str | None, is_header: Callable[[list[str]], bool]) -> Sheet:
    """Read a workbook or a CSV file. The separator that gives the most headings is used."""
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise roster_fault(f"a roster is at most {MAX_BYTES >> 20} MiB")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return Sheet(_workbook_rows(content), workbook=content)
    text, encoding = _decoded(content, encoding)
    if len(re.findall(r"\r\n?|\n", text)) > MAX_LINES:
        raise roster_fault(f"a roster has at most {MAX_LINES:,} lines")

    def width(delimiter: str) -> int:
        rows = (row for row in _rows(text[: 64 << 10], delimiter) if any(row.cells))
        heads = (row.cells for row in islice(rows, HEADER_WITHIN) if is_header(row.cells))
        return max((sum(map(bool, cells)) for cells in heads), default=0)

    try:
        delimiter = max(",;\t|", key=width)
        return Sheet(_rows(text, delimiter), delimiter, encoding)
    except csv.Error as error:
        raise roster_fault(str(error)) from None


def _decoded(content: bytes, encoding: str | None) -> tuple[str, str]:
    # Almost any bytes can pass for UTF-16, but a real list in it has zero bytes.
    candidates = [*_ENCODINGS, "utf_16_le"] if b"\0" in content else _ENCODINGS
    if encoding is None and (found := from_bytes(content, cp_isolation=candidates).best()):
        has_signature = found.bom and found.encoding == "utf_8"
        return str(found), "utf_8_sig" if has_signature else found.encoding
    try:
        return content.decode(encoding := encoding or "utf-8").removeprefix("\ufeff"), encoding
    except LookupError:
        raise roster_fault(f"there is no encoding '{printable(encoding or '', 40)}'") from None
    except UnicodeError:
        raise roster_fault(
            f"not text in {encoding}; save it as CSV UTF-8 or .xlsx, or name its encoding, "
            "as in --encoding windows-1250"
        ) from None


def _rows(text: str, delimiter: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows = [Row(reader.line_num, cells) for cells in reader]
    if any(len(row.cells) > MAX_COLUMNS for row in rows):
        raise roster_fault(f"a roster has at most {MAX_COLUMNS:,} columns")
    return rows


def _saved_workbook(rows: Sequence[Sequence[str | float]]) -> bytes:
    import openpyxl  # it is slow to load, and most files are CSV

    book = openpyxl.Workbook()
    for line, cells in enumerate(rows, 1):
        for column, value in enumerate(cells, 1):
            cell = book.worksheets[0].cell(line, column)
            if not isinstance(value, str):
                cell.value = value
            elif value:  # a workbook cannot hold control characters
                cell.value = re.sub(r"[\0-\x08\x0b-\x1f]", " ", value)
                cell.data_type = "s"  # and not a formula
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def _workbook_rows(content: bytes) -> list[Row]:
    """Return the rows of a workbook's first sheet."""
    import openpyxl

    try:
        entries = zipfile.ZipFile(io.BytesIO(content)).infolist()
        if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
            raise roster_fault(f"a workbook unpacks to at most {MAX_UNPACKED_BYTES >> 20} MiB")
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        rows = list(islice(book.worksheets[0].iter_rows(values_only=True), MAX_LINES))
    except ParlourError:
        raise
    except (zipfile.BadZipFile, LookupError, ValueError, SyntaxError):
        raise roster_fault("not a workbook; save it as .xlsx or as CSV") from None
    return [
        Row(line, ["" if cell is None else str(cell) for cell in cells[:MAX_COLUMNS]])
        for line, cells in enumerate(rows, 1)
    ]


def roster_fault(message: str) -> ParlourError:
    return ParlourError(ErrorCode.BAD_ROSTER, message)


def number_in(text: str) -> float | None:
    """Return the number that a cell holds, with a decimal point or comma, or else None."""
    text = text.strip()
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+\.\d+|[1-9]\d{0,2}(\.\d{3})+,\d+", text):
        text = re.sub(r"[.,](?=.*[.,])", "", text)
    return float(text.replace(",", ".")) if re.fullmatch(r"-?\d{1,30}([.,]\d+)?", text) else None


def headings_of(header: Row) -> str:
    """List a row's headings for a message."""
    return printable(", ".join(f"'{cell.strip()}'" for cell in header.cells if cell.strip()), 1000)
