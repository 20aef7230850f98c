"""What may be said at a table, and how often. No I/O."""

import unicodedata
from datetime import datetime, timedelta
from typing import Final

from parlour import ErrorCode, ParlourError
from parlour.messages.tables import ChatLine
from parlour_tables.tables.table import StoredTable

MAX_LINE: Final = 500
HISTORY: Final = 50
BURST: Final = 5
BURST_PERIOD: Final = timedelta(seconds=10)


def say(table: StoredTable, name: str, typed: str, now: datetime) -> None:
    text = " ".join(typed.split())
    if not 0 < len(text) <= MAX_LINE:
        raise ParlourError(ErrorCode.BAD_CHAT, f"a line of chat has 1 to {MAX_LINE} characters")
    if any(unicodedata.category(char) == "Cc" for char in text):
        raise ParlourError(ErrorCode.BAD_CHAT, "a line of chat has no control characters")
    recent = [line for line in table.chat if now - line.time < BURST_PERIOD]
    if sum(line.player == name for line in recent) >= BURST:
        raise ParlourError(
            ErrorCode.TOO_FAST,
            f"you may say {BURST} lines at a table in {BURST_PERIOD.seconds} seconds",
        )
    number = table.chat[-1].number + 1 if table.chat else 0
    table.chat = [*table.chat, ChatLine(number, name, text, now)][-HISTORY:]
