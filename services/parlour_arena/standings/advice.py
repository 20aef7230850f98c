"""Advice before play: whether the method helps, and how sure the result will be."""

from datetime import datetime
from math import sqrt
from typing import Final

from parlour import find_game
from parlour._parsing.moments import moment_text
from parlour._text import plural
from parlour._text.numbers import number_format
from parlour.messages.arena import Terms
from parlour_arena.schedule.seating import Schedule
from parlour_arena.standings.measure import Measure, plain_unit

_DEVIATIONS: Final = 2.0
_FEWEST_TO_FORECAST: Final = 20


def reuse_note(since: datetime) -> str:
    """Parlour cannot know every file that a bot reads, so it says when it reuses games."""
    return (
        f"Those games are reused, and were played from {moment_text(since)} on. Parlour has "
        "checked the files that the bots' code and parameters name. If a bot reads another file, "
        "and that has changed, give the tournament or the file of records another name."
    )


def advice(terms: Terms, *, is_comparison: bool = False) -> list[str]:
    measure, notes = Measure(terms), []
    profile, tables = measure.profile, Schedule.of(terms).games_per_deal
    if profile.spread is None:
        return []
    left = 1 - profile.luck
    if is_comparison:
        variance = left * terms.players / max(1, terms.players - 1)
    elif terms.method == "rotation":
        variance = left / terms.players
    else:
        variance = left * tables / (tables - 1)
        if variance > 1:
            notes.append(
                f"With {tables} tables, duplicate adds more noise than it cancels. If the bots "
                'cannot remember a deal, as in a sandbox, write method = "rotation".'
            )
    if not profile.luck:
        game = find_game(terms.game)
        notes.append(f"No method cancels luck in {game.name}: only more deals help.")
    if is_comparison and terms.deals < _FEWEST_TO_FORECAST:
        return [*notes, f"Over {plural(terms.deals, 'deal')}, the interval will be very wide."]
    reach = measure.bounds.swing or measure.bounds.high - measure.bounds.low
    variance_of_mean = variance * profile.spread**2 / terms.deals + (reach / terms.deals) ** 2
    radius = _DEVIATIONS * sqrt(variance_of_mean)
    unit = plain_unit(measure.measure)
    shown = number_format(measure.measure, radius, signed=False)(radius)
    deals = plural(terms.deals, "deal")
    return [*notes, f"Over {deals}, expect intervals of roughly ± {shown} {unit}."]
