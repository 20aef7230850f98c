"""A table's sheet as a file for a spreadsheet."""

from parlour._text.spreadsheet import to_csv
from parlour.messages.tables import SheetFound


def sheet_csv(sheet: SheetFound) -> bytes:
    """A row for each player, and a column for each game. The mark tells Excel that it is UTF-8."""
    games = (f"Game {number + 1}" for number in range(len(sheet.games)))
    headings = ["Place", "Player", "Total", "Played", "Won", *games]
    rows = (
        [total.place, total.player, total.score, total.games, total.wins, *total.scores]
        for total in sheet.totals
    )
    return to_csv([headings, *rows]).encode("utf-8-sig")
