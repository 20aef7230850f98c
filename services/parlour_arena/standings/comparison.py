"""Two bots on paired deals: the arena's games, put in order for the statistics."""

from collections import defaultdict

from parlour import find_game
from parlour._statistics.comparison import PairedLeads
from parlour._statistics.measure import GameMeasure
from parlour.messages.arena import Terms
from parlour_arena.schedule.outcome import Outcome
from parlour_arena.standings.measure import Measure


class PairedTest(PairedLeads):
    """Takes the deals in their order, so the verdict does not depend on which game ends first."""

    def __init__(
        self, terms: Terms, *, is_fixed: bool = False, margin: float | None = None
    ) -> None:
        game = find_game(terms.game)
        measure = GameMeasure(game, terms.players, game.read_options(terms.options))
        super().__init__(measure, is_fixed=is_fixed, margin=margin)
        self._earned = Measure(terms).earned
        self._early: defaultdict[int, list[Outcome]] = defaultdict(list)
        self._next = 0
        self._moves = [0, 0]

    @property
    def has_nobody_played(self) -> bool:
        """Whether both have forfeited every game."""
        return all(0 < 2 * self.deals == self.forfeits[side].total() for side in "ab")

    @property
    def never_moved(self) -> int | None:
        """The number of a bot that has only forfeited, without making a single move."""
        stuck = (at for at, side in enumerate("ab") if self.forfeits[side] and not self._moves[at])
        return next(stuck, None)

    def add(self, outcome: Outcome) -> None:
        self._early[outcome.deal].append(outcome)
        while len(self._early[self._next]) == 2 and not self.is_decided:
            pair = self._early.pop(self._next)
            self._next += 1
            if not any(game.aborted for game in pair):
                is_clean = not any(game.forfeits for game in pair)
                self.add_deal(*map(self._results_in, pair), is_clean=is_clean)

    def _results_in(self, game: Outcome) -> tuple[float, float]:
        for seat, contract in game.forfeits.items():
            entrant = game.seats[seat]
            self.forfeits["field" if entrant is None else "ab"[entrant]][contract] += 1
        for entrant in range(2):
            self._moves[entrant] += game.moves[game.seats.index(entrant)]
        earned = self._earned(game)
        return earned[game.seats.index(0)], earned[game.seats.index(1)]
