"""Writing CSV in which no text can be taken for a formula."""

import csv
import io
import re
from collections.abc import Iterable


def as_text(cell: object) -> object:
    is_formula = isinstance(cell, str) and re.match(r"\s*(?![+-][\d.,]*$)[=+@-]", cell)
    return f"'{cell}" if is_formula else round(cell, 4) if isinstance(cell, float) else cell


def to_csv(rows: Iterable[Iterable[object]]) -> str:
    csv.writer(text := io.StringIO()).writerows(map(as_text, row) for row in rows)
    return text.getvalue()
