"""What a seat knows of a series."""

from dataclasses import dataclass
from random import Random

from parlour import CHANCE, OVER, Event, Moved
from parlour_tarot.rules import events, text
from parlour_tarot.rules.cards import cards_in, read_card
from parlour_tarot.rules.counter import Counter
from parlour_tarot.rules.deal import Deal
from parlour_tarot.rules.imputation import impute
from parlour_tarot.rules.moves import make_move
from parlour_tarot.rules.options import Presets, TarotOptions
from parlour_tarot.rules.state import Series
from parlour_tarot.rules.view_fields import Played, TarotFields


@dataclass(init=False)
class TarotView(TarotFields):
    """A series of deals, as one seat knows it. Lists with an entry for each player are by seat."""

    def __init__(self, players: int, options: TarotOptions, seat: int | None) -> None:
        self._variant = variant = options.variant(players)
        self._presets = Presets(None, options.taker, options.call and read_card(options.call))
        self._redeal = options.redeal
        self._finished = self._shuffles = self._redeals = 0
        self._deal = Deal.begin(variant, 0, [None] * (players + 1))
        self._counter: Counter | None = None
        self.seat, self.players, self.deals = seat, players, options.deals or players
        self.with_call, self.dog_size = variant.with_call, variant.dog_size
        self.deal, self.dealer, self.tricks = 0, players - 1, []
        self.reckoning, self.scores = None, [0] * players
        self._show_deal()
        self.actor, self.step, self.hand_sizes = CHANCE, "deal", [0] * players

    @property
    def hand(self) -> list[str]:
        """This seat's cards. In JSON they are `hands[seat]`."""
        return [] if self.seat is None else self.hands[self.seat] or []

    @property
    def counter(self) -> Counter:
        """What this seat can infer about the cards that it does not see."""
        self._counter = self._counter or Counter(self._deal)
        return self._counter

    def see(self, event: Event) -> None:
        match event:
            case Moved(_, move):
                make_move(self._deal, move)
            case events.Dealt(dealer, hands, dog):
                self._shuffles += 1
                self._deal = Deal.begin(self._variant, (dealer + 1) % self.players, [*hands, dog])
                self.deal, self.dealer, self.tricks = self._finished + 1, dealer, []
            case events.ContractTaken(seat):
                self._deal.impose(seat)
            case events.CallImposed(card):
                self._deal.call(card)
            case events.DogShown(cards):
                self._deal.show_dog(cards)
            case events.DealVoided(reason, dealt_again):
                self._redeals += reason == "all-passed"
                return self._end_deal(dealt_again)
            case events.DealScored(reckoning, scores):
                self.reckoning, self.scores = reckoning, list(scores)
                self.alone = reckoning.partner is None
                return self._end_deal(dealt_again=False)
            case _:
                return None
        return self._show_deal()

    def narrate(self, event: Event) -> str:
        return text.narrate(self, event)

    def render(self) -> str:
        return text.render(self)

    def imagine(self, rng: Random) -> Series:
        return Series(
            self._variant,
            self.deals,
            self._redeal,
            self._presets,
            tuple(self.scores),
            self.actor,
            self._finished,
            self._shuffles,
            self._redeals,
            impute(self._deal, self.counter, rng) if self.actor >= 0 else None,
        )

    def _end_deal(self, dealt_again: bool) -> None:
        if not dealt_again:
            self._finished, self._redeals = self._finished + 1, 0
        self.step, self.actor = "end", OVER if self._finished == self.deals else CHANCE

    def _show_deal(self) -> None:
        """Bring the fields up to date with the deal."""
        deal, seats = self._deal, range(self.players)
        self._counter = None
        self.step, self.actor = deal.step, CHANCE if deal.actor == OVER else deal.actor
        self.hands = [cards_in(hand) if hand else None for hand in deal.hands]
        self.hand_sizes = [deal.hand_size(seat) for seat in seats]
        bids = [*deal.bids, *[None] * self.players]
        self.bids = [bids[(seat - deal.first) % self.players] for seat in seats]
        self.taker, self.contract = deal.taker, deal.contract
        self.slam, self.called, self.partner = deal.slam, deal.called, deal.partner()
        self.alone = deal.taker is not None and (
            not self.with_call or deal.holder_of_call() == deal.taker
        )
        self.dog = None if deal.dog is None else list(deal.dog)
        self.discard, self.handfuls = list(deal.discarded), list(map(list, deal.handfuls))
        *finished, current = (
            Played(trick.leader, trick.cards.copy(), trick.winner)
            for trick in (*deal.tricks[len(self.tricks) :], deal.trick)
        )
        self.tricks += finished
        self.trick = current if current.cards else None


def deal_in_play(view: TarotView) -> Deal:
    """Return the view's own `Deal`. This package may read it, but must not change it."""
    return view._deal
