"""Tables for tests: hands set up card by card, and tables drawn at random."""

from datetime import UTC, datetime
from random import Random
from textwrap import wrap

from msgspec import to_builtins
from msgspec.structs import replace

from parlour import CHANCE, OVER, Amount, Moved, Record
from parlour_poker.holdem import HOLDEM, BoardDealt

HOLES = "AsAh KsKh QsQh JsJh TsTh 9s9h 8s8h 7s7h 6s6h"
BOARD = "2c 3d 7c 8d 4h"


class Felt:
    """A first hand: seat 0 is left of the button, and by default the lower seat's cards win."""

    def __init__(self, stacks, holes=HOLES, board=BOARD, game=HOLDEM, **options):
        self.state = game.new(len(stacks), stack=stacks, **{"hands": 1, **options})
        self.events, self._holes, self._board = [], holes, board.split()
        self._deal()

    def play(self, moves):
        for move in moves.split(", "):
            self.events += self.state.play(move)
            self._deal()
        return self

    def check_down(self):
        while self.state.actor != OVER:
            self.play("check")
        return self

    def all(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def view(self, seat):
        view = HOLDEM.observe(len(self.state.stacks), self.state.options, seat)
        for event in self.events:
            view.see(HOLDEM.conceal(event, seat))
        return view

    def _deal(self):
        while self.state.actor == CHANCE:
            if hand := self.state.hand:
                outcome = BoardDealt(tuple(self._board[len(hand.board) :][: hand.cards_due]))
            else:
                pairs = zip(self._holes.split(), self.state.stacks, strict=False)
                holes = tuple(tuple(wrap(it, 2)) if stack else None for it, stack in pairs)
                outcome = replace(self.state.draw(Random), holes=holes)
            self.events += self.state.resolve(outcome)


def random_table(rng, hands, game=HOLDEM):
    """Stacks that are uneven and often shorter than the blinds, so that the rare rules come up."""
    players, big_blind = rng.randint(2, 9), rng.choice([2, 5, 10])
    return game.new(
        players,
        hands=hands,
        stack=[rng.randint(1, big_blind * rng.choice([2, 6, 30])) for _ in range(players)],
        small_blind=big_blind // 2,
        big_blind=big_blind,
        carry=rng.random() < 0.5,
        **rng.choice([{}, {"ante": rng.randint(1, 3)}, {"big_blind_ante": big_blind}]),
    )


def patient_move(legal, rng):
    """Mostly calls and small raises, which reach later streets than uniform choice does."""
    if isinstance(offer := legal[-1], Amount) and rng.random() < 0.3:
        return offer.move(
            rng.choice([offer.least, offer.most, rng.randint(offer.least, offer.most)])
        )
    return "check" if "check" in legal else rng.choice(["fold", "call", "call", "call"])


def play_patiently(state, rng):
    events = []
    while state.actor != OVER:
        if state.actor == CHANCE:
            events += state.resolve(state.draw(lambda _: rng))
        else:
            events += state.play(patient_move(state.legal(), rng))
    return events


def record_of(state, events):
    players = len(state.stacks)
    return Record(
        id="game",
        game=state.options.variant.game,
        options=to_builtins(state.options),
        players=[f"bot{seat}" for seat in range(players)],
        scores=list(state.scores()),
        ejections=[],
        substituted=[0] * players,
        started=datetime(2030, 1, 1, tzinfo=UTC),
        thinking_ms=[0 for event in events if isinstance(event, Moved)],
        events=to_builtins(events),
    )
