"""One deal, from the bids to the last trick. A table, a view and the library all play it here.

A hand may be hidden, and then its moves are checked only as far as they can be without it. Each
method is called at its own step, and changes nothing if it refuses.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self, TypeAlias

from parlour import OVER, IllegalMove
from parlour_tarot.rules.bidding import (
    CONTRACTS,
    NEEDED_TO_CALL,
    PASS,
    WITH_DOG,
    bids_after,
    callable_cards,
    duplicate_bid,
)
from parlour_tarot.rules.cards import EXCUSE, SUIT, Hand, cards_in, hand_of, sort_cards
from parlour_tarot.rules.discard import check_discard, shown_part
from parlour_tarot.rules.handfuls import check_handful
from parlour_tarot.rules.scoring import Side
from parlour_tarot.rules.tricks import Trick
from parlour_tarot.rules.variant import Variant
from parlour_tarot.rules.violations import broken

Step: TypeAlias = Literal[
    "setup", "deal", "bids", "declarations", "call", "dog", "discard", "handful", "tricks", "end"
]


@dataclass(slots=True)
class Deal:
    variant: Variant
    first: int
    """The seat after the dealer."""
    hands: list[Hand | None]
    dog: tuple[str, ...] | None
    actor: int
    trick: Trick
    handfuls: list[tuple[str, ...]]
    step: Step = "bids"
    bids: tuple[str, ...] = ()
    """The bids, in the order in which they were made."""
    taker: int | None = None
    contract: str | None = None
    slam: int | None = None
    """The seat that announced a slam."""
    called: str | None = None
    dog_shown: bool = False
    discarded: tuple[str, ...] = ()
    """The cards of the discard that are known."""
    tricks: list[Trick] = field(default_factory=list)
    """The finished tricks, which never change again."""
    playable: list[str] = field(default_factory=list)
    """The actor's legal cards, worked out once for both the offer and the check."""

    @classmethod
    def begin(cls, variant: Variant, first: int, packets: Sequence[Collection[str] | None]) -> Self:
        """`packets` are the hands and then the dog, each None if it is hidden."""
        hands = [None if cards is None else hand_of(cards) for cards in packets[:-1]]
        dog = None if packets[-1] is None else sort_cards(packets[-1])
        return cls(variant, first, hands, dog, first, Trick.led_by(first), [()] * variant.players)

    def bid(self, bid: str) -> None:
        if bid != PASS and bid not in CONTRACTS:
            raise broken("unknown-move", f"A bid is {PASS}, {', '.join(CONTRACTS)}.")
        if bid not in bids_after(self.contract):
            raise broken("bid-too-low", f"The bidding stands at {self.contract}.")
        self.bids += (bid,)
        if bid != PASS:
            self.taker, self.contract = self.actor, bid
        if self._pass_turn():
            self.step, self.actor = ("declarations", self.first) if self.contract else ("end", OVER)

    def impose(self, taker: int) -> None:
        """Make the bids of duplicate play."""
        while self.step == "bids":
            self.bid(duplicate_bid(self.actor, taker))

    def declare(self, slam: bool) -> None:
        if slam and self.slam is not None:
            raise broken("slam-already-announced")
        if slam:
            self.slam, self.trick = self.actor, Trick.led_by(self.actor)
        if self._pass_turn():
            assert self.taker is not None
            self.step, self.actor = "call", self.taker
            if not self.variant.with_call:
                self._turn_to_dog()

    def call(self, card: str) -> None:
        hand = self.hands[self.actor]
        if card not in (callable_cards(cards_in(hand)) if hand else NEEDED_TO_CALL):
            raise broken("call-not-allowed", f"You may not call {card}.")
        self.called = card
        self._turn_to_dog()

    def show_dog(self, cards: Collection[str]) -> None:
        self.dog, self.dog_shown, self.step = sort_cards(cards), True, "discard"
        if hand := self.hands[self.actor]:
            self.hands[self.actor] = hand_of([*cards_in(hand), *cards])

    def discard(self, cards: Collection[str]) -> None:
        hand = self.hands[self.actor]
        self._check_held(cards)
        check_discard(cards, hand, self.variant.dog_size)
        if hand:
            for card in cards:
                hand[SUIT[card]].remove(card)
        self.discarded = sort_cards(cards)
        self.step, self.actor = "handful", self.trick.leader

    def show_handful(self, cards: Collection[str]) -> None:
        """Show a handful, or decline to show one if `cards` is empty."""
        if cards:
            discarded = self.discarded_trumps(self.actor)
            self._check_held(cards, discarded)
            check_handful(cards, self.hands[self.actor], discarded, self.variant.handful_sizes)
            self.handfuls[self.actor] = sort_cards(cards)
        self.step = "tricks"
        self.find_playable()

    def play(self, card: str) -> Trick | None:
        """Play a card, and return the trick if the card completes it."""
        seat, trick, players = self.actor, self.trick, self.variant.players
        hand = self.hands[seat]
        if card not in self.playable and (refusal := self._refusal(card)):
            raise refusal
        if hand:
            hand[SUIT[card]].remove(card)
        trick.add(seat, card)
        if len(trick.cards) == players:
            self._finish_trick()
            return trick
        self.actor = seat = (seat + 1) % players
        if not self.tricks:
            self.step = "handful"
        hand = self.hands[seat]
        self.playable = trick.playable(hand) if hand else []
        return None

    def find_playable(self) -> None:
        hand = self.hands[self.actor]
        self.playable = self.trick.playable(hand) if hand else []
        if self.called and not (self.tricks or self.trick.cards):
            self.playable = [card for card in self.playable if not self._is_barred_lead(card)]

    def hand_size(self, seat: int) -> int:
        variant, trick = self.variant, self.trick
        has_played = (seat - trick.leader) % variant.players < len(trick.cards)
        has_dog = self.step == "discard" and seat == self.taker
        held = variant.hand_size - len(self.tricks) - has_played
        return held + variant.dog_size if has_dog else held

    def discarded_trumps(self, seat: int) -> tuple[str, ...]:
        return shown_part(self.discarded) if seat == self.taker else ()

    def player_of(self, card: str) -> int | None:
        for trick in (*self.tricks, self.trick):
            if card in trick.cards:
                return trick.player_of(card, self.variant.players)
        return None

    def holder_of_call(self) -> int | None:
        """The seat that is seen to have, or to have had, the called card."""
        if self.called is None:
            return None
        if self.dog_shown and self.called in (self.dog or ()):
            return self.taker
        for seat, hand in enumerate(self.hands):
            if hand and self.called in hand[SUIT[self.called]]:
                return seat
        return self.taker if self.called in self.discarded else self.player_of(self.called)

    def partner(self) -> int | None:
        """Return the partner's seat, or None if the taker is alone or the partner is not known."""
        holder = self.holder_of_call()
        return None if holder == self.taker else holder

    def sides(self) -> list[Side]:
        """Return each seat's side. A partner who is not known counts as a defender."""
        attack = (self.taker, self.partner())
        return ["attack" if seat in attack else "defence" for seat in range(self.variant.players)]

    def copy(self) -> Self:
        return replace(
            self,
            hands=[hand and list(map(list.copy, hand)) for hand in self.hands],
            trick=self.trick.copy(),
            handfuls=self.handfuls.copy(),
            tricks=self.tricks.copy(),
        )

    def _pass_turn(self) -> bool:
        """Pass the turn on, and return whether everyone has now had one."""
        self.actor = (self.actor + 1) % self.variant.players
        return self.actor == self.first

    def _turn_to_dog(self) -> None:
        if self.contract in WITH_DOG:
            self.step = "dog"
        else:
            self.step, self.actor = "handful", self.trick.leader

    def _finish_trick(self) -> None:
        trick = self.trick
        self.tricks.append(trick)
        if len(self.tricks) < self.variant.hand_size:
            self.actor = leader = trick.winner
            self.trick, hand = Trick(leader, [], leader), self.hands[leader]
            self.playable = cards_in(hand) if hand else []
            return
        if trick.cards[0] == EXCUSE:
            # Led by a side that has won every other trick, the Excuse wins this one.
            sides = self.sides()
            if all(sides[other.winner] == sides[trick.leader] for other in self.tricks[:-1]):
                trick.winner = trick.leader
        self.step, self.actor, self.trick = "end", OVER, Trick.led_by(trick.winner)

    def _is_barred_lead(self, card: str) -> bool:
        return (
            self.called not in (None, card)
            and not (self.tricks or self.trick.cards or self.variant.lead_called_suit)
            and SUIT[card] == SUIT[self.called or card]
        )

    def _refusal(self, card: str) -> IllegalMove | None:
        hand = self.hands[self.actor]
        if card not in SUIT:
            return broken("unknown-move", "You are asked for a card.")
        self._check_held([card])
        if self._is_barred_lead(card):
            return broken("called-suit-led", f"The call was {self.called}.")
        return self.trick.refusal(hand, card) if hand else None

    def _check_held(self, cards: Collection[str], also_held: Collection[str] = ()) -> None:
        hand = self.hands[self.actor]
        if len(set(cards)) < len(cards):
            raise broken("card-not-held", "You name a card twice.")
        for card in cards:
            if hand and card not in hand[SUIT[card]] and card not in also_held:
                raise broken("card-not-held", f"You do not hold {card}.")
