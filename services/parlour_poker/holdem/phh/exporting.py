"""Turns the hands of a record into hand histories."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import Final

from parlour import ErrorCode, Event, Moved, ParlourError, Record, verify
from parlour._text import printable
from parlour_poker.game import HOLDEM
from parlour_poker.holdem.phh.history import History
from parlour_poker.holdem.phh.stakes import VARIANTS
from parlour_poker.rules.betting import clockwise
from parlour_poker.rules.events import BoardDealt, Dealt, HandEnded, Mucked, Showed
from parlour_poker.rules.variant import Variant

POKER_GAMES: Final = {variant.game: variant for variant in VARIANTS.values()}


def export(record: Record) -> list[History]:
    """A history for each hand of a record, which is verified first."""
    if record.game not in POKER_GAMES:
        raise ParlourError(
            ErrorCode.BAD_RECORD, f"PHH holds poker, not {printable(record.game, 40)}"
        )
    verify(record)
    events = HOLDEM.read_events(record.events)
    deals = [(index, event) for index, event in enumerate(events) if isinstance(event, Dealt)]
    bounds = pairwise([*(index for index, _ in deals), len(events)])
    return [
        _history(record, dealt, events[start:end])
        for (_, dealt), (start, end) in zip(deals, bounds, strict=True)
    ]


def _history(record: Record, dealt: Dealt, events: Sequence[Event]) -> History:
    seats = [seat for seat in clockwise(dealt.button, len(dealt.stacks)) if dealt.stacks[seat]]
    posting = seats[::-1] if len(seats) == 2 else seats
    last, variant = events[-1], POKER_GAMES[record.game]
    players = {seat: f"p{at}" for at, seat in enumerate(seats, 1)}
    return History(
        variant=variant.code,
        ante_trimming_status=not dealt.dead_antes,
        antes=_amounts(dealt.antes, posting),
        blinds_or_straddles=_amounts(dealt.blinds, posting),
        min_bet=Decimal(dealt.min_bet),
        starting_stacks=_amounts(dealt.stacks, seats),
        actions=list(_actions(events, players, variant)),
        table=printable(record.id),
        hand=dealt.number,
        seats=[seat + 1 for seat in seats],
        seat_count=len(dealt.stacks),
        players=[printable(record.players[seat]) for seat in seats],
        finishing_stacks=_amounts(last.stacks, seats) if isinstance(last, HandEnded) else None,
    )


def _actions(events: Sequence[Event], players: dict[int, str], variant: Variant) -> Iterator[str]:
    for event in events:
        match event:
            case Dealt(holes=holes):
                for seat, player in players.items():
                    yield f"d dh {player} {''.join(holes[seat] or '??' * variant.hole)}"
            case BoardDealt(cards):
                yield f"d db {''.join(cards)}"
            case Moved(seat, "fold"):
                yield f"{players[seat]} f"
            case Moved(seat, "check" | "call"):
                yield f"{players[seat]} cc"
            case Moved(seat, move):
                yield f"{players[seat]} cbr {int(move.removeprefix('raise '))}"
            case Showed(seat, cards):
                yield f"{players[seat]} sm {''.join(cards)}"
            case Mucked(seat):
                yield f"{players[seat]} sm"


def _amounts(by_seat: Sequence[int], seats: Sequence[int]) -> list[Decimal]:
    return [Decimal(by_seat[seat]) for seat in seats]
