"""Two bots on paired deals: the lead of one over the other, and the verdict."""

from collections import Counter
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any, Literal, TypeAlias

import msgspec
import numpy as np

from parlour._house.version import HOUSE_VERSION
from parlour._statistics.bounds import Bounds
from parlour._statistics.intervals import Samples
from parlour._statistics.measure import GameMeasure, plain_unit
from parlour._statistics.sequential import Sequential
from parlour.messages.arena import Interval, Provenance

Verdict: TypeAlias = Literal["a", "b", "within-margin", "undecided"]


class Lead(msgspec.Struct, frozen=True):
    difference: float
    interval: Interval | None
    deals: int


class Winnings(msgspec.Struct, frozen=True):
    """What one bot wins by itself, where a `Lead` is one bot's result less the other's."""

    mean: float
    interval: Interval | None
    unit: str


class Comparison(msgspec.Struct, frozen=True, kw_only=True):
    verdict: Verdict
    difference: float
    """A's mean result in a game less B's. It is positive if A is the better."""
    interval: Interval | None
    deals: int
    measure: Literal["score", "wins"]
    forfeits: dict[str, dict[str, int]]
    """The count of forfeits under each contract, for `a`, for `b` and perhaps the `field`."""
    method: Literal["sequential", "fixed"]
    margin: float | None
    rests_on_forfeits: bool
    """True if the deals without a forfeit would not give this verdict by themselves."""
    clean: Lead | None
    """The lead over the deals without a forfeit. It is None if no deal had one."""
    unit: str | None
    in_unit: Lead | None
    a_wins: Winnings | None
    """At a table for two, A's own result. Where one's gain is the other's loss, that is half of
    the difference."""
    game: str
    players: int
    options: dict[str, Any]
    provenance: Provenance | None = None
    command: str = ""


class PairedLeads:
    """The leads of A over B, on deals that are each played twice with their seats swapped."""

    def __init__(
        self, measure: GameMeasure, *, is_fixed: bool = False, margin: float | None = None
    ) -> None:
        self._measure, self._is_fixed, self._margin = measure, is_fixed, margin
        self._bounds = self._measure.bounds.of_difference()
        thresholds = () if is_fixed else {0.0, margin or 0.0, -(margin or 0.0)}
        self._leads = Sequential(self._bounds, thresholds)
        self._clean: list[float] = []
        self._results_of_a: list[float] = []
        self.forfeits = {side: Counter[str]() for side in ("a", "b", "field")}

    @property
    def deals(self) -> int:
        return len(self._leads.leads)

    @property
    def is_decided(self) -> bool:
        if self._is_fixed:
            return False
        rules_out, margin = self._leads.rules_out, self._margin
        is_close = margin is not None and rules_out(-margin, 1) and rules_out(margin, -1)
        return rules_out(0, 1) or rules_out(0, -1) or is_close

    @property
    def statistics(self) -> str:
        swing = self._bounds.swing
        at = "the bounds of the scores" if swing is None else f"a swing of {swing:g}"
        if self._is_fixed:
            return f"paired deals; the wider of Student's interval and Gaffke's at {at}"
        return f"paired deals; a betting confidence sequence at {at}"

    def add_deal(
        self, first: Sequence[float], second: Sequence[float], *, is_clean: bool = True
    ) -> None:
        """Add a deal's two games. Each lists A's result, and then B's."""
        lead = self._measure.sign * (first[0] - first[1] + (second[0] - second[1])) / 2
        self._leads.add(lead)
        self._results_of_a.append((first[0] + second[0]) / 2)
        if is_clean:
            self._clean.append(lead)

    def provenance(self, seed: int, hashes: dict[str, str]) -> Provenance:
        return Provenance(
            house_edition=HOUSE_VERSION,
            release=version("parlour"),
            seed=str(seed),
            statistics=self.statistics,
            hashes=hashes,
        )

    def comparison(self, provenance: Provenance | None = None) -> Comparison:
        lead = _fixed(self._leads.leads, self._bounds)
        if not self._is_fixed:
            lead = Lead(lead.difference, self._leads.interval(), lead.deals)
        verdict, clean = self._verdict(lead), _fixed(self._clean, self._bounds)
        has_forfeits, scale = clean.deals < lead.deals, self._measure.profile.units_per_point
        scaled = lead.interval and (scale * lead.interval[0], scale * lead.interval[1])
        in_unit = Lead(scale * lead.difference, scaled, lead.deals)
        return Comparison(
            verdict=verdict,
            difference=lead.difference,
            interval=lead.interval,
            deals=lead.deals,
            measure=self._measure.measure,
            forfeits={
                side: dict(counts.most_common())
                for side, counts in self.forfeits.items()
                if counts or side != "field"
            },
            method="fixed" if self._is_fixed else "sequential",
            margin=self._margin,
            rests_on_forfeits=has_forfeits and verdict not in ("undecided", self._verdict(clean)),
            clean=clean if has_forfeits else None,
            unit=self._measure.unit,
            in_unit=in_unit if self._measure.unit else None,
            a_wins=self._a_wins() if self._measure.players == 2 else None,
            game=self._measure.game.name,
            players=self._measure.players,
            options=msgspec.to_builtins(self._measure.options),
            provenance=provenance,
        )

    def _a_wins(self) -> Winnings:
        """A's result is centred and doubled, so that it gets the interval that a lead would."""
        measure = self._measure
        even = 0.5 if measure.measure == "wins" else 0.0
        reach = 2 * max(abs(measure.bounds.low - even), abs(measure.bounds.high - even))
        bounds = Bounds(-reach, reach, measure.bounds.swing)
        doubled = [2 * (result - even) for result in self._results_of_a]
        lead = _fixed(doubled, bounds)
        interval = lead.interval
        if not self._is_fixed:
            sequence = Sequential(bounds, ())
            for value in doubled:
                sequence.add(value)
            interval = sequence.interval()
        scale = measure.profile.units_per_point if measure.unit else 1

        def shown(value: float) -> float:
            return scale * (even + value / 2)

        return Winnings(
            shown(lead.difference),
            interval and (shown(interval[0]), shown(interval[1])),
            measure.unit or plain_unit(measure.measure),
        )

    def _verdict(self, lead: Lead) -> Verdict:
        if lead.interval is None:
            return "undecided"
        low, high = lead.interval
        if low > 0 or high < 0:
            return "a" if low > 0 else "b"
        return "within-margin" if self._margin and max(-low, high) <= self._margin else "undecided"


def _fixed(leads: list[float], bounds: Bounds) -> Lead:
    sample = Samples(np.array([leads], dtype=float), bounds)
    low, high = sample.intervals()[0].tolist()
    return Lead(float(sample.means[0]), (low, high) if len(leads) > 1 else None, len(leads))
