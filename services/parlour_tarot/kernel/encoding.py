"""Tarot's actions and observations as numbers. src/observe.c writes the same fields."""

from collections.abc import Iterable, Sequence
from typing import Final

from msgspec.structs import replace

from parlour import Encoding, Field, Legal, Pick
from parlour.encoding import Arrays, seats_from
from parlour_tarot.rules.bidding import CONTRACTS, NEEDED_TO_CALL, PASS
from parlour_tarot.rules.cards import (
    CARDS_OF,
    DECK,
    EXCUSE,
    NO_SUIT,
    NUMBER,
    OUDLERS,
    PETIT,
    POINTS,
    SUIT_LETTERS,
    TRUMPS,
)
from parlour_tarot.rules.counter import Lacks
from parlour_tarot.rules.deal import Deal
from parlour_tarot.rules.moves import NO_HANDFUL, NO_SLAM, SLAM
from parlour_tarot.rules.options import TarotOptions
from parlour_tarot.rules.scoring import ALL_POINTS, HANDFULS, LARGEST_UNIT
from parlour_tarot.rules.view import TarotView, deal_in_play

STEPS: Final = ("bids", "declarations", "call", "discard", "handful", "tricks")
BIDS: Final = (PASS, *CONTRACTS)
CALLS: Final = tuple(NEEDED_TO_CALL)
ACTIONS: Final = (
    *DECK,
    *BIDS,
    *(NO_SLAM, SLAM),
    *(f"call {card}" for card in CALLS),
    *(NO_HANDFUL, *(f"handful {size}" for size in HANDFULS)),
)
FIRST_HANDFUL: Final = len(ACTIONS) - len(HANDFULS)
CARDS: Final = len(DECK)
TOP_TRUMP: Final = len(CARDS_OF[TRUMPS])
TRUMP_OUDLERS: Final = OUDLERS - {EXCUSE}


def numbered(cards: Iterable[str]) -> list[int]:
    return [NUMBER[card] for card in cards]


class TarotEncoding(Encoding[TarotView]):
    """A card has the same place in a field as among the actions, and its action plays it, discards
    it or shows it. A discard is chosen card by card, and so is a handful after the action for its
    size. The cards that the rules force into either are added without an action.
    """

    version = 1
    actions = ACTIONS

    def __init__(self, players: int, options: TarotOptions) -> None:
        self._options, self._variant = options, options.variant(players)
        self.dealer = players - 1 if options.deal is None else None  # a preset deal has its dealer
        deals = options.deals or players
        seat, total = (players,), LARGEST_UNIT * (players - 1) * deals
        self.fields = [
            Field("step", (len(STEPS),), f"What is asked for: {', '.join(STEPS)}"),
            Field("actor", seat, "The seat to move"),
            Field("hand", (CARDS,), "The cards in hand, with the dog once it is picked up"),
            Field("chosen", (CARDS,), "The cards chosen so far for a discard or a handful"),
            Field("handful_size", (len(HANDFULS),), "The size of the handful being chosen"),
            Field("first", seat, "The first to bid"),
            Field("bids", (players, len(BIDS)), "In the order of the actions"),
            Field("taker", seat, "The highest bidder so far"),
            Field("slam", seat, "The seat that announced one"),
            Field("called", (len(CALLS),), "In the order of the actions"),
            Field("partner", seat, "Once this seat has seen who holds the called card"),
            Field("alone", (1,), "Whether this seat has seen that the taker has no partner"),
            Field("dog", (CARDS,), "Once it is shown"),
            Field("discard", (CARDS,), "All of it for the taker; for the others, its trumps"),
            Field("handfuls", (players, TOP_TRUMP + 1), "The trumps shown, and then the Excuse"),
            Field("trick", (CARDS,), "The cards of the trick in progress"),
            Field("led", (NO_SUIT,), "Its suit: hearts, clubs, diamonds, spades or trumps"),
            Field("leader", seat, "The seat that led to it"),
            Field("winner", seat, "The seat that wins it so far"),
            Field("played", (players, CARDS), "The cards that each has played in this deal"),
            Field("voids", (players, NO_SUIT), "The suits that each has failed to play"),
            Field("ceilings", seat, "The highest trump that each can still hold", most=TOP_TRUMP),
            Field("points", seat, "Card points in the tricks that each has won", most=ALL_POINTS),
            Field("oudlers", seat, "The Petit and the 21 in those tricks", most=2),
            Field("scores", seat, "The totals of the finished deals", -total, total),
            Field("deals_left", (1,), "The deals after this one", most=deals),
        ]

    def observe(self, view: TarotView, chosen: Sequence[int], out: Arrays) -> None:
        seats = seats_from(view.seat, view.players)
        out["step"][STEPS.index(view.step)] = 1
        out["actor"][seats.index(view.actor)] = 1
        out["hand"].put(numbered(view.hand), 1)
        for action in chosen:
            if action < CARDS:
                out["chosen"][action] = 1
            else:
                out["handful_size"][action - FIRST_HANDFUL] = 1
        _observe_contract(view, seats, out)
        _observe_play(deal_in_play(view), seats, out)
        out["scores"][:] = [view.scores[seat] for seat in seats]
        out["deals_left"][0] = view.deals - view.deal

    def legal(self, view: TarotView, legal: Sequence[Legal], chosen: Sequence[int]) -> list[int]:
        if view.step != "handful":
            return super().legal(view, legal, chosen)
        handfuls = self._handfuls(legal)
        if not chosen:
            return [FIRST_HANDFUL - 1, *handfuls]
        return super().legal(view, [handfuls[chosen[0]]], chosen[1:])

    def move(self, view: TarotView, legal: Sequence[Legal], chosen: Sequence[int]) -> str | None:
        size, *cards = chosen
        if size < FIRST_HANDFUL:
            return super().move(view, legal, chosen)
        return super().move(view, [self._handfuls(legal)[size]], cards) if cards else None

    def actions_of(self, view: TarotView, legal: Sequence[Legal], move: str) -> list[int]:
        if move in self._numbers:
            return [self._numbers[move]]
        verb, *cards = move.split()
        size = [self._handful_action(len(cards))] if verb == "handful" else []
        offered = self.legal(view, legal, size)
        return size + [number for number in numbered(cards) if number in offered]

    def renumbered(self, options: TarotOptions, first: int) -> TarotOptions:
        if options.taker is None:
            return options
        return replace(options, taker=(options.taker - first) % self._variant.players)

    def _handfuls(self, legal: Sequence[Legal]) -> dict[int, Pick]:
        picks = (offer for offer in legal if isinstance(offer, Pick))
        return {self._handful_action(len(pick.fixed) + pick.count): pick for pick in picks}

    def _handful_action(self, size: int) -> int:
        return FIRST_HANDFUL + self._variant.handful_sizes.index(size)


def _observe_contract(view: TarotView, seats: list[int], out: Arrays) -> None:
    first = (view.dealer + 1) % view.players
    roles = {"first": first, "taker": view.taker, "slam": view.slam, "partner": view.partner}
    for name, holder in roles.items():
        if holder is not None:
            out[name][seats.index(holder)] = 1
    for place, seat in enumerate(seats):
        if bid := view.bids[seat]:
            out["bids"][place, BIDS.index(bid)] = 1
        for card in view.handfuls[seat]:
            out["handfuls"][place, NUMBER[card] - NUMBER[PETIT]] = 1
    if view.called:
        out["called"][CALLS.index(view.called)] = 1
    out["alone"][0] = view.alone
    out["dog"].put(numbered(view.dog or ()), 1)
    out["discard"].put(numbered(view.discard), 1)


def _observe_play(deal: Deal, seats: list[int], out: Arrays) -> None:
    trick, lacks = deal.trick, Lacks(deal)
    if trick.cards:
        out["trick"].put(numbered(trick.cards), 1)
        out["leader"][seats.index(trick.leader)] = out["winner"][seats.index(trick.winner)] = 1
    if trick.led != NO_SUIT:
        out["led"][trick.led] = 1
    plays = [play for each in (*deal.tricks, trick) for play in each.plays(len(seats))]
    for place, seat in enumerate(seats):
        won = [card for each in deal.tricks if each.winner == seat for card in each.cards]
        out["played"][place].put(numbered(card for player, card in plays if player == seat), 1)
        for suit in lacks.voids[seat]:
            out["voids"][place, SUIT_LETTERS.index(suit)] = 1
        out["ceilings"][place] = lacks.trump_ceilings[seat]
        out["points"][place] = sum(map(POINTS.__getitem__, won))
        out["oudlers"][place] = len(TRUMP_OUDLERS.intersection(won))
