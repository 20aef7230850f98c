"""One student's mark, with their games and faults."""

from parlour._remote.marked_games import MarkedGame
from parlour._text.templates import render_template
from parlour.messages.marks import Mark
from parlour_web.assets import static_assets


def mark_page(title: str, mark: Mark, games: list[MarkedGame], address: str | None) -> str:
    """Return a page that needs no server. Its replays link to the hall at `address`."""
    assets = static_assets() | static_assets("forms/")
    styles = (assets["parlour_web/base.css"] + assets["parlour_web/forms/forms.css"]).decode()
    values = {"title": title, "mark": mark, "games": games, "address": address, "styles": styles}
    return render_template("parlour_web", "mark.html", masthead=None, answer=None, **values)
