"""Narrows each player's range move by move, and solves the hero's decisions.

The hero's range follows from the very strategies that it played, so that no line of its play is
weaker than it supposes. A lone rival's moves are read from the solution of its decision, and the
moves of several rivals from the usual habits. Everything follows from the story, so the caches
only save time.
"""

from functools import lru_cache
from math import prod
from typing import Final, NamedTuple

import numpy as np

from parlour_poker.bots.solver.buckets import (
    Buckets,
    buckets_on_board,
    preflop_buckets,
    preflop_grades,
)
from parlour_poker.bots.solver.duel import HERO, RIVAL, Line
from parlour_poker.bots.solver.habits import habits
from parlour_poker.bots.solver.solution import Strategy, strategies
from parlour_poker.bots.solver.story import Story
from parlour_poker.bots.solver.strengths import (
    GRADES,
    HOLES,
    Floats,
    Numbers,
    Strengths,
    strengths_on,
    summed,
)

TRUST: Final = 0.4
"""How often a lone rival is supposed to follow the usual habits."""
TRUST_IN_SEVERAL: Final = 0.8
"""The same for several rivals, who cannot answer the hero as one player would."""
TRUST_FACTORS: Final = (1, 0.8, 1.2, 0.6, 1.1, 0.9, 1.15)
"""For each variant, what the trust is multiplied by."""
MISREAD: Final = 0.25
"""After a rival's move, about this fraction of its range is left as it was before."""
OFF_STRATEGY: Final = 0.001
"""The hero's holes keep this fraction of their weight, since the coach reads people's moves too."""
MOVES_READ: Final = 24
"""Only this many moves of each round are used to narrow a range."""
ITERATIONS_A_SHUFFLE: Final = 45
MAX_SHUFFLES: Final = 12


class Reader(NamedTuple):
    iterations: int
    variant: int = 0
    """Each variant has its own sample of the cards to come, and its own trust in the habits."""

    def strengths(self, story: Story) -> Strengths:
        shuffles = min(1 + self.iterations // ITERATIONS_A_SHUFFLE, MAX_SHUFFLES)
        return strengths_on(story.board, shuffles, self.variant)

    def grades(self, story: Story) -> Numbers:
        return self.strengths(story).grades if story.board else preflop_grades()


@lru_cache(maxsize=64)
def strategy_of_hero(reader: Reader, story: Story, asked: str | None = None) -> Strategy:
    """Solve the hero's decision at the story's end, with a move that is `asked` about in the tree.

    The tree begins before a lone rival's last move. The rival thus chooses which holes make that
    move, of whatever size, and the hero's answer must be good against any such choice.
    """
    start, moves = story.split()
    line = start.line((*moves, asked) if asked else moves)
    return _solve(reader, start, line, reader.iterations)[HERO]


@lru_cache(maxsize=128)
def ranges(reader: Reader, story: Story) -> dict[int, Floats]:
    """Return each live seat's range at the story's end. Each adds up to 1."""
    live, moves = story.betting.live, story.rounds[-1]
    if not moves and not story.board:
        return dict.fromkeys(live, np.full(len(HOLES), 1 / len(HOLES)))
    if not moves:
        earlier, is_possible = ranges(reader, story.earlier()), reader.strengths(story).is_possible
        return {seat: _normalised(earlier[seat] * is_possible) for seat in live}
    before = story.cut(min(len(moves) - 1, MOVES_READ))
    found = {seat: ranges(reader, before)[seat] for seat in live}
    if (seat := before.betting.actor) in live and len(moves) <= MOVES_READ:
        if seat == story.hero:
            chances = _chances_of_hero(reader, before, moves[-1]) + OFF_STRATEGY
        else:
            chances = _chances_of_rival(reader, before, moves[-1])
            chances = chances + MISREAD * float((chances * found[seat]).sum())
        found[seat] = _normalised(found[seat] * chances)
    return found


def _chances_of_hero(reader: Reader, story: Story, move: str) -> Floats:
    strategy, [action] = strategy_of_hero(reader, story), story.line((move,))
    if action in strategy.actions:
        return strategy.likelihoods(action)
    # A person whom the coach advises may raise by any amount.
    raises = [strategy.likelihoods(each) for each in strategy.actions if each > story.duel.high]
    return np.sum(raises, axis=0)  # type: ignore[no-any-return]


def _chances_of_rival(reader: Reader, story: Story, move: str) -> Floats:
    betting, is_raise = story.betting, move.startswith("raise")
    if len(betting.live) == 2:
        line = story.line((move,))
        # No move is chosen from the solution of a round's last move, so a rough one will do.
        is_last = story.duel.closes and not is_raise
        iterations = 1 + reader.iterations // 3 if is_last else reader.iterations
        return _solve(reader, story, line, iterations)[RIVAL].likelihoods(line[0])
    pot, to_call = betting.pot, betting.to_call
    rise = (int(move.removeprefix("raise ")) - betting.high) / (pot + to_call) if is_raise else 1
    chances = habits(
        to_call / pot,
        0 if isinstance(betting.legal()[-1], str) else rise,
        story.duel.raises,
        len(betting.live) - 1,
        is_preflop=not story.board,
    )
    return chances[1 + is_raise].take(reader.grades(story))  # type: ignore[no-any-return]


@lru_cache(maxsize=128)
def _solve(reader: Reader, story: Story, line: Line, iterations: int) -> dict[int, Strategy]:
    rivals = dict(ranges(reader, story))
    sides = [rivals.pop(story.hero), _best_of([*rivals.values()], reader.grades(story))]
    trust = (TRUST if len(rivals) == 1 else TRUST_IN_SEVERAL) * TRUST_FACTORS[reader.variant]
    buckets = _buckets(reader, story.cut(0)) if story.board else preflop_buckets()
    return strategies(story.duel, line, buckets, sides, trust, iterations)


@lru_cache(maxsize=16)
def _buckets(reader: Reader, story: Story) -> Buckets:
    weights = np.sum([*ranges(reader, story).values()], axis=0)
    return buckets_on_board(reader.strengths(story), weights)


def _best_of(rivals: list[Floats], grades: Numbers) -> Floats:
    """Return the range of whichever rival holds the best cards."""
    if len(rivals) == 1:
        return rivals[0]
    by_grade = [summed(grades, each, GRADES) for each in rivals]
    below = [(weights.cumsum() - weights / 2)[grades] for weights in by_grade]
    best = [each * prod(below[:at] + below[at + 1 :]) for at, each in enumerate(rivals)]
    return _normalised(np.sum(best, axis=0))


def _normalised(weights: Floats) -> Floats:
    return weights / float(weights.sum())
