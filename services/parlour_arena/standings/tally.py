"""The results of a run of games between the same players, added up."""

from collections import Counter

from parlour import Record, find_game


class Tally:
    def __init__(self, first: Record) -> None:
        self.game = find_game(first.game)
        self.players = first.players
        options = self.game.read_options(first.options)
        self.worst_score = self.game.worst_score(len(first.players), options)
        self.games = self.aborted = 0
        self.outcomes: list[Counter[str]] = [Counter() for _ in first.players]
        self._totals = [0.0 for _ in first.players]
        self.add(first)

    def add(self, record: Record) -> None:
        self.last = record.result()
        self.games += 1
        self.aborted += self.last.aborted is not None
        for seat, result in enumerate(self.last.seats):
            if result.outcome is not None:
                self.outcomes[seat][result.outcome] += 1
                self._totals[seat] += self.worst_score if result.score is None else result.score

    def mean(self, seat: int) -> float | None:
        """A forfeit counts as the worst score, as in a tournament, so that it can never pay."""
        counted = self.outcomes[seat].total()
        return self._totals[seat] / counted if counted else None
