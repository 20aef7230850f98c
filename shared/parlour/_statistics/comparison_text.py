"""A comparison in sentences."""

from collections.abc import Iterator
from typing import Self

from msgspec.structs import asdict

from parlour._statistics.comparison import Comparison, Lead
from parlour._statistics.measure import plain_unit
from parlour._statistics.sequential import LEAST_DEALS
from parlour._text import plural
from parlour._text.numbers import number_format


class Evaluation(Comparison, frozen=True, kw_only=True):
    """A comparison in which A is a policy. It prints as sentences."""

    opponent: str
    field: str
    encoding: str
    """The identity of the encoding that the policy was given."""

    @classmethod
    def of(cls, result: Comparison, opponent: str, field: str, encoding: str) -> Self:
        return cls(**asdict(result), opponent=opponent, field=field, encoding=encoding)

    def __str__(self) -> str:
        text = "\n".join(result_lines(self, "the policy", self.opponent))
        return f"T{text[1:]}" if text.startswith("the ") else text


def result_lines(result: Comparison, a: str, b: str) -> Iterator[str]:
    yield " ".join(_verdict(result, a, b))
    if result.interval:
        yield "That gap is the difference between the two bots' mean results."
    if result.a_wins:
        own = Lead(result.a_wins.mean, result.a_wins.interval, result.deals)
        verb, sign = ("loses", -1) if own.difference < 0 else ("wins", 1)
        amount = _amount(own, sign, result.measure, result.a_wins.unit)
        yield f"In these games, {a} {verb} {amount}."


def _verdict(result: Comparison, a: str, b: str) -> Iterator[str]:
    deals, sign = plural(result.deals, "deal"), -1 if result.difference < 0 else 1
    first, second = (a, b)[::sign]
    unit = plain_unit(result.measure)
    overall = Lead(result.difference, result.interval, result.deals)
    lead, in_unit = _amount(overall, sign, result.measure, unit), result.in_unit
    # Heads-up, readers take a figure in the game's own unit for what one bot wins.
    if not result.a_wins and in_unit and result.unit and in_unit.interval != result.interval:
        lead += f", or {_amount(in_unit, sign, result.measure, result.unit)}"
    if result.interval is None:
        least = 2 if result.method == "fixed" else LEAST_DEALS
        yield f"Undecided after {deals}, which are too few: a verdict takes at least {least}."
    elif result.verdict == "within-margin" and result.margin:
        margin = f"{100 * result.margin:g} %" if result.measure == "wins" else f"{result.margin:g}"
        yield (
            f"After {deals} {first} leads {second} by {lead}: they are no further apart than "
            f"{margin} {unit}."
        )
    elif result.verdict == "undecided":
        yield f"Undecided after {deals}: {first} leads {second} by {lead}, which may be luck."
    else:
        yield f"{first} is stronger than {second} at {result.game}, by {lead}, after {deals}."
        if result.method == "sequential":
            yield (
                "Play stopped as soon as that was clear, which overstates the gap; --deals "
                "measures it."
            )
    if result.rests_on_forfeits:
        yield "This verdict rests on forfeits."
    if result.clean and result.clean.deals:
        clean = _amount(result.clean, sign, result.measure, unit)
        clean_deals = plural(result.clean.deals, "deal")
        yield f"Over the {clean_deals} without a forfeit, {first} leads by {clean}."
    elif result.clean:
        yield "No deal was free of forfeits."


def _amount(lead: Lead, sign: int, measure: str, unit: str) -> str:
    if lead.interval is None:
        return f"{number_format(measure, 0, signed=False)(sign * lead.difference)} {unit}"
    low, high = sorted(sign * end for end in lead.interval)
    # The end that is next to zero must not be shown as zero.
    shown = number_format(measure, min((high - low) / 2, 10 * abs(low)), signed=False)
    return f"{shown(sign * lead.difference)} {unit} (95 % interval {shown(low)} to {shown(high)})"
