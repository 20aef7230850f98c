"""A hand history in the shape of a record, so that it can be shown as a game is."""

from datetime import datetime

from parlour import Moved, Record
from parlour_poker.holdem.phh.checking import Outcome
from parlour_poker.holdem.phh.history import History
from parlour_poker.holdem.phh.stakes import variant_of
from parlour_poker.rules.events import HandEnded


def as_record(history: History, outcome: Outcome, name: str, started: datetime) -> Record:
    """`outcome` is what `check` gave. The record is for showing only, and does not verify."""
    seats = range(len(history.starting_stacks or []))
    last = outcome.events[-1]
    return Record(
        id=name,
        game=variant_of(history).game,
        options={"hands": 1},
        players=history.players or [f"p{seat + 1}" for seat in seats],
        scores=list(last.scores) if isinstance(last, HandEnded) else [0 for _ in seats],
        ejections=[],
        substituted=[0 for _ in seats],
        started=started,
        aborted="its history stops early" if outcome.stacks is None else None,
        thinking_ms=[0 for event in outcome.events if isinstance(event, Moved)],
        events=outcome.events,
    )
