"""A series of deals: the dealing, the dealer's choice and the totals."""

from dataclasses import dataclass, field, replace
from typing import Self

from parlour import CHANCE, OVER, Event, IllegalMove, Luck, Moved, State
from parlour_dominoes.rules.cards import DECK, HAND, NATURAL_ORDER, PLAYERS, sort_hand
from parlour_dominoes.rules.dominoes import Dominoes
from parlour_dominoes.rules.events import DealScored, Dealt
from parlour_dominoes.rules.scoring import CONTRACTS
from parlour_dominoes.rules.tricks import Tricks
from parlour_dominoes.rules.violations import broken


@dataclass(slots=True)
class Series(State):
    deals: int
    dominoes_only: bool
    ace_run: bool = True
    actor: int = CHANCE
    finished: int = 0
    totals: tuple[int, ...] = (0,) * PLAYERS
    used: tuple[tuple[str, ...], ...] = ((),) * PLAYERS
    """The contracts that each seat has picked."""
    dealt: list[list[str]] = field(default_factory=list)
    """The hands, while the dealer is choosing."""
    deal: Tricks | Dominoes | None = None

    @property
    def dealer(self) -> int:
        return self.finished % PLAYERS

    def prompt(self) -> str:
        return "a contract" if self.deal is None else self.deal.prompt()

    def legal(self) -> list[str]:
        if self.actor < 0:
            return []
        if self.deal is None:
            return [contract for contract in CONTRACTS if contract not in self.used[self.dealer]]
        return self.deal.legal()

    def play(self, move: str) -> list[Event]:
        if self.actor < 0:
            raise broken("unknown-move", "Nobody is to move.")
        moved = Moved(self.actor, move)
        if self.deal is None:
            self._choose(move)
            return [moved]
        if move != "pass" and move not in NATURAL_ORDER:
            raise broken("unknown-move", f"You are asked for {self.prompt()}.")
        if move != "pass" and move not in self.deal.hands[self.actor]:
            raise broken("card-not-held", f"You do not hold {move}.")
        events = [moved, *self.deal.play(move)]
        self.actor = self.deal.actor
        if self.deal.is_over:
            events.append(self._score(self.deal.points))
        return events

    def draw(self, luck: Luck) -> Dealt:
        deck = luck(self.finished).sample(DECK, len(DECK))
        hands = (deck[start : start + HAND] for start in range(0, len(deck), HAND))
        return Dealt(self.dealer, tuple(tuple(sort_hand(hand, "dominoes")) for hand in hands))

    def resolve(self, outcome: Event) -> list[Event]:
        if self.actor != CHANCE or not isinstance(outcome, Dealt) or outcome.dealer != self.dealer:
            raise IllegalMove("bad-deal", f"a deal by seat {self.dealer} is not what is due")
        hands = [list(hand or ()) for hand in outcome.hands]
        cards = {card for hand in hands for card in hand}
        if [len(hand) for hand in hands] != [HAND] * PLAYERS or cards != set(DECK):
            raise IllegalMove("bad-deal", "a deal gives each seat eight of the 32 cards")
        self.dealt, self.actor = hands, self.dealer
        if self.dominoes_only:
            self._begin("dominoes")
        return [outcome]

    def scores(self) -> tuple[int, ...]:
        return self.totals

    def copy(self) -> Self:
        return replace(self, deal=self.deal and self.deal.copy())

    def _choose(self, contract: str) -> None:
        if contract not in CONTRACTS:
            raise broken("unknown-move", f"You are asked for one of {', '.join(self.legal())}.")
        if contract in self.used[self.dealer]:
            raise broken("contract-used", f"You have already picked {contract}.")
        self.used = tuple(
            (*used, contract) if seat == self.dealer else used
            for seat, used in enumerate(self.used)
        )
        self._begin(contract)

    def _begin(self, contract: str) -> None:
        hands = [sort_hand(hand, contract) for hand in self.dealt]
        if contract == "dominoes":
            self.deal = Dominoes(hands, self.dealer, ace_run=self.ace_run)
        else:
            self.deal = Tricks(contract, hands, self.dealer)

    def _score(self, points: list[int]) -> DealScored:
        self.totals = tuple(map(sum, zip(self.totals, points, strict=True)))
        self.finished += 1
        self.deal = None
        self.actor = OVER if self.finished == self.deals else CHANCE
        return DealScored(tuple(points), self.totals)
