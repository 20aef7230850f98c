"""Hold'em's actions and observations as numbers. src/observe.c writes the same fields."""

from collections.abc import Sequence
from typing import Annotated, Final

import msgspec

from parlour import Amount, Encoding, ErrorCode, Field, Legal, ParlourError
from parlour.encoding import Arrays, seats_from
from parlour_poker.rules.cards import DECK, NUMBERS
from parlour_poker.rules.options import HoldemOptions
from parlour_poker.rules.view import HoldemView, hand_in_play
from parlour_poker.rules.view_fields import STREETS

PLAIN_MOVES: Final = ("fold", "check", "call")
RAISE_SIZES: Final = (0, 0.5, 1, 2)
MAX_RAISE_SIZES: Final = 16
MAX_RAISE_SIZE: Final = 100
KEPT_RAISES: Final = 6
"""The raises of one street that an observation lists. It only counts any later ones."""
STREET_OF_CARD: Final = (0, 0, 0, 1, 2)

RaiseSizes = Annotated[
    list[Annotated[float, msgspec.Meta(ge=0, le=MAX_RAISE_SIZE)]],
    msgspec.Meta(max_length=MAX_RAISE_SIZES),
]


class HoldemEncoding(Encoding[HoldemView]):
    """Cards are in the evaluator's order: `2c`, `2d`, `2h`, `2s`, `3c` and so on. Chips are in big
    blinds, in rewards too. The setting `raise_sizes` lists the raises, as parts of the pot as it
    stands after a call. A raise is rounded down, and lifted to the least that is legal, so size 0
    is the least raise. It is masked if it comes to the same as a smaller size, or reaches
    `raise max`.
    """

    version = 2

    def __init__(
        self, players: int, options: HoldemOptions, *, raise_sizes: Sequence[float] = RAISE_SIZES
    ) -> None:
        self._players, self._options = players, options
        self.dealer, self.reward_unit = players - 1, options.big_blind
        self._sizes = _in_thousandths(raise_sizes)
        raises = (f"raise {size / 1000:g} pot" for size in self._sizes)
        self.actions = (*PLAIN_MOVES, *raises, "raise max")
        seat, streets = (players,), len(STREETS)
        chips = sum(options.stacks(players)) / options.big_blind
        total, moves = chips * options.hands, chips + 1
        in_order = "Each street's first raises in order, with the amount in the raiser's place"
        self.fields = [
            Field("hole", (len(DECK),), "The seat's own cards"),
            Field("board", (streets - 1, len(DECK)), "The flop, the turn and the river"),
            Field("street", (streets,), ", ".join(STREETS.values()).capitalize()),
            Field("actor", seat, "The seat to move"),
            Field("button", seat, "The seat with the button"),
            Field("live", seat, "The seats that were dealt in, and have not folded"),
            Field("stacks", seat, "The chips that each has left", most=chips),
            Field("bets", seat, "Put in during this round", most=chips),
            Field("staked", seat, "Put in earlier, but for a big blind's ante", most=chips),
            Field("pot", (1,), "Every chip in the middle, this round's bets included", most=chips),
            Field("to_call", (1,), "What a call would cost the seat to move", most=chips),
            Field("raises", (streets, players), "How often each raised, by street", most=moves),
            Field("calls", (streets, players), "How often each called, by street", most=moves),
            Field("scores", seat, "Won or lost in the finished hands", -total, total),
            Field("hands_left", (1,), "The hands after this one, at most", most=options.hands),
            Field("raised_to", (streets, KEPT_RAISES, players), in_order, most=chips),
        ]

    def observe(self, view: HoldemView, chosen: Sequence[int], out: Arrays) -> None:
        betting, big_blind = hand_in_play(view).betting, self._options.big_blind
        seats = seats_from(view.seat, self._players)
        for card in view.hand:
            out["hole"][NUMBERS[card]] = 1
        for street, card in zip(STREET_OF_CARD, view.board, strict=False):
            out["board"][street, NUMBERS[card]] = 1
        out["street"][len(view.history) - 1] = 1
        out["actor"][seats.index(view.actor)] = out["button"][seats.index(view.button)] = 1
        out["live"][:] = [seat in betting.live for seat in seats]
        by_seat = {"stacks": view.stacks, "bets": view.bets, "staked": betting.staked}
        for name, chips in (by_seat | {"scores": view.scores}).items():
            out[name][:] = [chips[seat] / big_blind for seat in seats]
        out["pot"][0], out["to_call"][0] = view.pot / big_blind, view.to_call / big_blind
        for street, moves in enumerate(view.history):
            for moved in moves:
                if moved.move not in ("fold", "check"):
                    counts = out["calls" if moved.move == "call" else "raises"]
                    counts[street, seats.index(moved.seat)] += 1
            raises = [moved for moved in moves if moved.move not in PLAIN_MOVES]
            for number, moved in enumerate(raises[:KEPT_RAISES]):
                place = street, number, seats.index(moved.seat)
                out["raised_to"][place] = amount_of(moved.move) / big_blind
        out["hands_left"][0] = view.hands - view.number

    def legal(self, view: HoldemView, legal: Sequence[Legal], chosen: Sequence[int]) -> list[int]:
        return list(self._moves(view, legal))

    def move(self, view: HoldemView, legal: Sequence[Legal], chosen: Sequence[int]) -> str:
        return self._moves(view, legal)[chosen[0]]

    def actions_of(self, view: HoldemView, legal: Sequence[Legal], move: str) -> list[int]:
        """A raise goes to the nearest in chips. A fold with nothing to call goes to a check."""
        moves = self._moves(view, legal)
        if move in PLAIN_MOVES:
            return [PLAIN_MOVES.index(move if move in legal else "check")]
        raises = [action for action in moves if action >= len(PLAIN_MOVES)]
        return [min(raises, key=lambda action: abs(amount_of(moves[action]) - amount_of(move)))]

    def renumbered(self, options: HoldemOptions, first: int) -> HoldemOptions:
        if isinstance(options.stack, int):
            return options
        return msgspec.structs.replace(options, stack=options.stack[first:] + options.stack[:first])

    def _moves(self, view: HoldemView, legal: Sequence[Legal]) -> dict[int, str]:
        """Map each legal action to its move."""
        moves = {PLAIN_MOVES.index(move): move for move in legal if isinstance(move, str)}
        if isinstance(offer := legal[-1], Amount):
            high, pot, smaller = max(view.bets), view.pot + view.to_call, 0
            for action, size in enumerate(self._sizes, len(PLAIN_MOVES)):
                amount = max(high + pot * size // 1000, offer.least)
                if smaller < amount < offer.most:
                    moves[action] = offer.move(amount)
                smaller = amount
            moves[len(self.actions) - 1] = offer.move(offer.most)
        return moves


def amount_of(move: str) -> int:
    return int(move.removeprefix("raise "))


def _in_thousandths(sizes: Sequence[float]) -> list[int]:
    try:
        checked = msgspec.convert(sizes, RaiseSizes)
    except msgspec.ValidationError as error:
        raise ParlourError(ErrorCode.BAD_OPTION, f"bad raise_sizes: {error}") from None
    thousandths = [round(1000 * size) for size in checked]
    if thousandths != sorted(set(thousandths)):
        raise ParlourError(ErrorCode.BAD_OPTION, "raise_sizes must rise, in steps of 0.001 or more")
    return thousandths
