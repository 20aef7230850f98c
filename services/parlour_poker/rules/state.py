"""A table: the button, the dealing, the showdown and the totals."""

from dataclasses import dataclass
from itertools import islice
from typing import Final, Self

from parlour import CHANCE, OVER, Event, IllegalMove, Legal, Luck, Moved, State
from parlour_poker.rules.betting import clockwise
from parlour_poker.rules.cards import BOARD, are_new, shuffled
from parlour_poker.rules.events import BoardDealt, Dealt, HandEnded, Hole
from parlour_poker.rules.hand import UNSHOWN, Hand
from parlour_poker.rules.options import HoldemOptions
from parlour_poker.rules.violations import broken

MAX_MOVES: Final = 60_000
"""A table deals no new hand after this many moves, which limits the size of its record."""


@dataclass(slots=True)
class Table(State):
    options: HoldemOptions
    stacks: tuple[int, ...]
    """The chips that each seat starts the next hand with."""
    totals: tuple[int, ...]
    actor: int = CHANCE
    finished: int = 0
    moves: int = 0
    hand: Hand | None = None
    last_deal: Dealt | None = None

    @classmethod
    def start(cls, players: int, options: HoldemOptions) -> Self:
        return cls(options, options.stacks(players), (0,) * players)

    def prompt(self) -> str:
        to_call = self.hand.betting.to_call if self.hand else 0
        return f"an answer to the bet, with {to_call} to call" if to_call else "a check or a bet"

    def legal(self) -> list[Legal]:
        return [] if self.hand is None or self.actor < 0 else self.hand.betting.legal()

    def play(self, move: str) -> list[Event]:
        seat, hand = self.actor, self.hand
        if hand is None or seat < 0:
            raise broken("unknown-move", "Nobody is to move.")
        hand.betting.play(move)
        self.moves += 1
        return self._go_on(hand, Moved(seat, move))

    def draw(self, luck: Luck) -> Dealt | BoardDealt:
        """Deal from this hand's deck. Its top five cards are the board, and the holes follow."""
        deck = shuffled(luck(self.finished))
        if self.hand is not None:
            known = self.hand.known_cards()
            fresh = (card for card in deck if card not in known)
            return BoardDealt(tuple(islice(fresh, self.hand.cards_due)))
        size = self.options.variant.hole
        cards = tuple(islice(deck, BOARD + size * len(self.stacks)))
        places = zip(range(BOARD, len(cards), size), self.stacks, strict=True)
        return self._deal(tuple([cards[at : at + size] if stack else None for at, stack in places]))

    def resolve(self, outcome: Event) -> list[Event]:
        if self.actor != CHANCE:
            raise IllegalMove("bad-deal", "no card is due")
        if self.hand is None:
            return self._go_on(self.begin_hand(self._checked_deal(outcome)), outcome)
        due = self.hand.cards_due
        if not isinstance(outcome, BoardDealt) or len(outcome.cards) != due:
            raise IllegalMove("bad-deal", f"the board takes {due} more")
        if not are_new(outcome.cards, self.hand.known_cards()):
            raise IllegalMove("bad-deal", "the board's cards come from what is left of the deck")
        self.hand.deal_board(outcome.cards)
        return self._go_on(self.hand, outcome)

    def scores(self) -> tuple[int, ...]:
        return self.totals

    def copy(self) -> Self:
        return type(self)(
            self.options,
            self.stacks,
            self.totals,
            self.actor,
            self.finished,
            self.moves,
            self.hand and self.hand.copy(),
            self.last_deal,
        )

    def begin_hand(self, dealt: Dealt) -> Hand:
        self.hand = Hand.begin(dealt, self.options.variant)
        return self.hand

    def end_hand(self, hand: Hand) -> HandEnded:
        stacks = tuple(hand.betting.stacks)
        changes = zip(self.totals, hand.dealt.stacks, stacks, strict=True)
        self.totals = tuple([total - before + after for total, before, after in changes])
        self.stacks = stacks if self.options.carry else self.stacks
        self.finished += 1
        self.hand, self.last_deal = None, hand.dealt
        is_won = self.stacks.count(0) == len(stacks) - 1
        is_over = is_won or self.finished == self.options.hands or self.moves >= MAX_MOVES
        self.actor = OVER if is_over else CHANCE
        return HandEnded(stacks, self.totals)

    def _deal(self, holes: tuple[Hole | None, ...]) -> Dealt:
        options, stacks = self.options, self.stacks
        button, small, big = self._positions()
        blinds, antes = [0] * len(stacks), [options.ante if stack else 0 for stack in stacks]
        blinds[small], blinds[big] = options.small_blind, options.big_blind
        antes[big] += options.big_blind_ante
        return Dealt(
            number=self.finished + 1,
            button=button,
            big_blind=big,
            stacks=stacks,
            antes=tuple(antes),
            blinds=tuple(blinds),
            min_bet=options.big_blind,
            dead_antes=options.big_blind_ante > 0,
            holes=holes,
        )

    def _positions(self) -> tuple[int, int, int]:
        """The seats of the next hand's button, small blind and big blind."""
        stacks, last = self.stacks, self.last_deal
        if len(stacks) - stacks.count(0) == 2:
            # The big blind moves rather than the button, so that nobody posts it twice running.
            after = last.big_blind if last else -1
            big, button = [seat for seat in clockwise(after, len(stacks)) if stacks[seat]]
            return button, button, big
        after = last.button if last else -2
        button, small, big, *_ = [seat for seat in clockwise(after, len(stacks)) if stacks[seat]]
        return button, small, big

    def _checked_deal(self, outcome: Event) -> Dealt:
        """A hole may be unknown, as in a player's copy of the record."""
        if not isinstance(outcome, Dealt) or outcome != self._deal(outcome.holes):
            raise IllegalMove("bad-deal", "these are not the stakes of the hand that is due")
        variant, holes = self.options.variant, outcome.holes
        if len(holes) == len(self.stacks):
            seated = zip(holes, self.stacks, strict=True)
            fit = [hole is None or (stack and len(hole) == variant.hole) for hole, stack in seated]
            if all(fit) and are_new([card for hole in holes if hole for card in hole], set()):
                return outcome
        raise IllegalMove(
            "bad-deal",
            f"a deal gives {variant.hole_in_words} of the 52 cards to each seat with chips",
        )

    def _go_on(self, hand: Hand, cause: Event) -> list[Event]:
        betting, events = hand.betting, [cause]
        self.actor = betting.actor
        if self.actor >= 0:
            return events
        if returned := betting.return_uncalled():
            events.append(returned)
        if len(betting.live) > 1:
            if not hand.shown and hand.is_bet_out:
                events += _show_down(hand)
            if hand.cards_due:
                return events
        return [*events, *hand.award(), self.end_hand(hand)]


def _show_down(hand: Hand) -> list[Event]:
    """Everyone shows if a player is all in. Otherwise a hand that is already beaten is mucked."""
    is_all_in = not all(hand.betting.stacks[seat] for seat in hand.betting.live)
    events: list[Event] = []
    best = UNSHOWN
    for seat in hand.to_show():
        hole, value = hand.holes[seat], UNSHOWN if is_all_in else hand.value(seat)
        if value > best:
            events.append(hand.muck(seat))
        elif hole is None:
            raise IllegalMove("bad-deal", f"seat {seat} must show, but its cards are left out")
        else:
            events.append(hand.show(seat, hole))
            best = value
    return events
