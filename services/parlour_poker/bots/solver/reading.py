"""Narrows each player's range round by round, and solves the current round.

Between two players, a move is compared with the solution of its round. Among more, it is compared
with the styles' habits. Everything follows from the story, so the caches only save time.
"""

from functools import lru_cache
from math import prod
from typing import Final, NamedTuple

import numpy as np

from parlour_poker.bots.solver.duel import Line, Tree
from parlour_poker.bots.solver.solution import Solution
from parlour_poker.bots.solver.story import Story
from parlour_poker.bots.solver.strengths import (
    GRADES,
    HOLES,
    Buckets,
    Floats,
    Numbers,
    Strengths,
    preflop_buckets,
    strengths_on,
    summed,
)
from parlour_poker.bots.solver.styles import HUGE, STYLES, Choice, habits, shares
from parlour_poker.rules.betting import Betting

MOVES_READ: Final = 24
"""Only this many moves of each round are used to narrow a range."""
RETHINKS: Final = 0.05
"""In each round, this fraction of the rivals with habits is assumed to start playing soundly."""
ITERATIONS_A_SHUFFLE: Final = 100
MAX_SHUFFLES: Final = 12


class Reader(NamedTuple):
    iterations: int
    variant: int = 0
    """Each variant has its own sample of the cards to come, and its own guess at the styles."""

    def solution(self, story: Story, line: Line) -> Solution:
        """Solve the duel that begins where the story ends, with the line's actions in its tree."""
        return _solve(self, story, story.duel.planned(line))

    def ranges(self, story: Story) -> dict[int, Floats]:
        """Return each seat's range at the story's end. The hero's is what the others may expect."""
        start, moves = story.split()
        ranges = dict(_ranges_by_habit(self, start))
        if line := start.line(moves):
            hero, rival = self.solution(start, line).likelihoods(line)
            for seat in story.betting.live:
                ranges[seat] = ranges[seat] * (hero if seat == story.hero else rival)
        return ranges

    def strengths(self, story: Story) -> Strengths:
        shuffles = min(1 + self.iterations // ITERATIONS_A_SHUFFLE, MAX_SHUFFLES)
        return strengths_on(story.board, shuffles, self.variant)

    def grades(self, story: Story) -> Numbers:
        preflop = preflop_buckets()
        return self.strengths(story).grades if story.board else preflop.grades[preflop.of]


_tree: Final = lru_cache(maxsize=64)(Tree)


@lru_cache(maxsize=64)
def _solve(reader: Reader, story: Story, line: Line) -> Solution:
    return Solution(_tree(story.duel, line), *_sides(reader, story), reader.iterations)


@lru_cache(maxsize=16)
def _sides(reader: Reader, story: Story) -> tuple[Buckets, Floats, Floats]:
    ranges = dict(_ranges_by_habit(reader, story))
    hero = ranges.pop(story.hero).sum(axis=0)
    rival = _best_of([*ranges.values()], reader.grades(story))
    if not story.board:
        return preflop_buckets(), hero, rival
    return reader.strengths(story).buckets(hero + rival.sum(axis=0)), hero, rival


@lru_cache(maxsize=16)
def _ranges_by_habit(reader: Reader, story: Story) -> dict[int, Floats]:
    """Return the live seats' ranges, judging the last round's moves by habits alone."""
    ranges, grades = _opening_ranges(reader, story), reader.grades(story)
    betting, raises = story.cut(0).betting.copy(), 0
    for move in story.rounds[-1][:MOVES_READ]:
        if (seat := betting.actor) in ranges:
            ranges[seat] = ranges[seat] * _likelihood(story, move, betting, raises)[:, grades]
        raises += move.startswith("raise")
        betting.follow(move)
    return {seat: weights / weights.sum() for seat, weights in ranges.items()}


def _opening_ranges(reader: Reader, story: Story) -> dict[int, Floats]:
    live = story.betting.live
    if not story.board:
        styles = {story.hero: np.eye(len(STYLES))[0]}
        others, holes = shares(reader.variant), np.ones(len(HOLES))
        return {seat: np.outer(styles.get(seat, others), holes) for seat in live}
    earlier, is_possible = reader.ranges(story.earlier()), reader.strengths(story).is_possible
    ranges = {seat: earlier[seat] * is_possible for seat in live}
    for each in ranges.values():
        each[0] += RETHINKS * each[1:].sum(axis=0)
        each[1:] *= 1 - RETHINKS
    return ranges


def _likelihood(story: Story, move: str, betting: Betting, raises: int) -> Floats:
    """Return the chance of a check, a call or a raise, for each style and grade."""
    pot, to_call, is_raise = betting.pot, betting.to_call, move.startswith("raise")
    rise = int(move.removeprefix("raise ")) - betting.high if is_raise else 0
    offers = () if isinstance(betting.legal()[-1], str) else (rise > HUGE * (pot + to_call),)
    choice = Choice(to_call / pot, raises, len(betting.live) - 1, not story.board, offers)
    return habits(choice)[1 + is_raise]  # type: ignore[no-any-return]


def _best_of(ranges: list[Floats], grades: Numbers) -> Floats:
    """The range of whichever rival holds the best cards."""
    if len(ranges) == 1:
        return ranges[0]
    by_grade = [summed(grades, each.sum(axis=0), GRADES) for each in ranges]
    below = [(weights.cumsum() - weights / 2)[grades] for weights in by_grade]
    best: Floats = np.sum(
        [each * prod(below[:at] + below[at + 1 :]) for at, each in enumerate(ranges)], axis=0
    )
    return best / float(best.sum())
