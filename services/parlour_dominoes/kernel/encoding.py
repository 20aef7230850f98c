"""The actions and observations as numbers. src/observe.c writes the same fields."""

from collections.abc import Iterable, Sequence
from typing import Final

from parlour import Encoding, Field
from parlour.encoding import Arrays, seats_from
from parlour_dominoes.rules.cards import DECK, HAND, NATURAL_ORDER, NATURAL_RANKS, PLAYERS
from parlour_dominoes.rules.options import DominoesOptions, GuillotineOptions
from parlour_dominoes.rules.scoring import CONTRACTS
from parlour_dominoes.rules.view import GuillotineView, played_by_seat

CARDS: Final = len(DECK)
MOST_POINTS: Final = 100
"""The most points that one seat can win or lose in a deal."""


def numbered(cards: Iterable[str]) -> list[int]:
    return [NATURAL_ORDER[card] for card in cards]


class GuillotineEncoding(Encoding[GuillotineView]):
    """A card has the same place in a field as among the actions."""

    version = 1
    dealer = 0

    def __init__(self, players: int, options: GuillotineOptions | DominoesOptions) -> None:
        self._options, self._dominoes_only = options, isinstance(options, DominoesOptions)
        total = MOST_POINTS * options.deals
        self.actions = [*DECK, "pass"]
        self.fields = [
            Field("hand", (CARDS,), "The cards in hand"),
            Field("played", (CARDS,), "The cards played in this deal"),
            Field("played_by", (PLAYERS, CARDS), "The same, by seat"),
            Field("lacks", (PLAYERS, CARDS), "Unplayed cards that a seat has shown it lacks"),
            Field("spinner", (HAND,), "Its rank, from the seven up"),
            Field("in_run", (1,), "Whether the seat to move is in an Ace run"),
            Field("actor", (PLAYERS,), "The seat to move"),
            Field("dealer", (PLAYERS,), "The dealer"),
            Field("hand_sizes", (PLAYERS,), "How many cards each holds", most=HAND),
            Field("points", (PLAYERS,), "Scored in this deal", -MOST_POINTS, MOST_POINTS),
            Field("scores", (PLAYERS,), "The totals of the finished deals", -total, total),
            Field("deals_left", (1,), "The deals after this one", most=options.deals),
        ]
        if not self._dominoes_only:
            self.actions += CONTRACTS
            self.fields += [
                Field("contract", (len(CONTRACTS),), "In the order of the actions"),
                Field("used", (PLAYERS, len(CONTRACTS)), "The contracts that each has picked"),
                Field("trick", (CARDS,), "The cards of the trick in progress"),
                Field("leader", (PLAYERS,), "The seat that led to it"),
            ]

    def observe(self, view: GuillotineView, chosen: Sequence[int], out: Arrays) -> None:
        seats, played, gone = seats_from(view.seat, PLAYERS), played_by_seat(view), {*view.played}
        out["hand"].put(numbered(view.hand), 1)
        out["played"].put(numbered(gone), 1)
        for place, seat in enumerate(seats):
            out["played_by"][place].put(numbered(played[seat]), 1)
            out["lacks"][place].put(numbered({*view.lacks[seat]} - gone), 1)
        if view.spinner:
            out["spinner"][NATURAL_RANKS.index(view.spinner)] = 1
        out["in_run"][0] = view.in_run
        out["actor"][seats.index(view.actor)] = 1
        out["dealer"][seats.index(view.dealer)] = 1
        out["hand_sizes"][:] = [view.hand_sizes[seat] for seat in seats]
        out["points"][:] = [view.points[seat] for seat in seats]
        out["scores"][:] = [view.scores[seat] for seat in seats]
        out["deals_left"][0] = view.deals - view.deal
        if not self._dominoes_only:
            _observe_contract(view, seats, out)


def _observe_contract(view: GuillotineView, seats: list[int], out: Arrays) -> None:
    if view.contract:
        out["contract"][CONTRACTS.index(view.contract)] = 1
    out["used"][:] = [[contract in view.used[seat] for contract in CONTRACTS] for seat in seats]
    if view.trick:
        out["trick"].put(numbered(view.trick), 1)
        out["leader"][seats.index((view.actor - len(view.trick)) % PLAYERS)] = 1
