"""Nim, as somebody else's package. Take one to three of ten stones; the last stone wins."""

from dataclasses import dataclass, replace

from parlour import OVER, Field, Game, IllegalMove, Moved, Options, State, View
from parlour.kernel import Compiled, kernel_search

STONES = 10
TAKES = ("1", "2", "3")


@dataclass
class Nim(State):
    stones: int = STONES
    actor: int = 0
    totals: tuple = (0, 0)

    def prompt(self):
        return "a number of stones"

    def legal(self):
        return TAKES[: self.stones]

    def play(self, move):
        if move not in self.legal():
            raise IllegalMove("bad-take", "Take one to three of the stones that are left.")
        seat = self.actor
        self.stones -= int(move)
        self.actor = 1 - seat if self.stones else OVER
        if not self.stones:
            self.totals = (1, -1) if seat == 0 else (-1, 1)
        return [Moved(seat, move)]

    def draw(self, luck):
        raise IllegalMove("bad-deal", "Nim has no chance.")

    resolve = draw

    def scores(self):
        return self.totals

    def copy(self):
        return replace(self)


@dataclass(kw_only=True)
class NimView(View):
    stones: int = STONES
    actor: int = 0

    def see(self, event):
        if isinstance(event, Moved):
            self.stones, self.actor = self.stones - int(event.move), 1 - event.seat

    def narrate(self, event):
        return ""

    def render(self):
        return f"{self.stones} stones"

    def imagine(self, rng):
        return Nim(self.stones, self.actor)


class CompiledNim(Compiled):
    package = "nim_game"
    version = 1
    actions = TAKES
    fields = (Field("stones", (1,), "The stones that are left", most=STONES),)

    def __init__(self, players, options):
        pass

    def observe(self, view, chosen, out):
        out["stones"][0] = view.stones

    def start(self):
        return self.new_state([STONES, 0])

    def load(self, view, rng):
        return self.new_state([view.stones, view.actor])

    def follow(self, state, event):
        if isinstance(event, Moved):
            state.step(self.action_numbers[event.move])


GAME = Game(
    name="nim",
    engine="nim",
    players=range(2, 3),
    default_players=2,
    options=Options,
    events=(),
    contracts={"bad-take": "Take one to three of the stones that are left."},
    start=lambda players, options: Nim(),
    observe=lambda players, options, seat: NimView(seat=seat),
    conceal=lambda event, seat: event,
    bots={"search": kernel_search(CompiledNim, budget=1000)},
    worst_score=lambda players, options: -1,
    encoding=CompiledNim,
)
