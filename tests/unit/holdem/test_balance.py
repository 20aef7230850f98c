"""Hold'em's `search` plays its whole range so that no simple plan beats it.

Each figure is taken from the moves that it makes, with random cards on a few random boards.
"""

from collections import Counter
from random import Random

import numpy as np
import pytest

from parlour_poker import eval7, parse_cards
from parlour_poker.bots.solver.reading import Reader, ranges
from parlour_poker.bots.solver.story import Story
from parlour_poker.bots.solver.strengths import hole_number
from parlour_poker.holdem import HOLDEM
from parlour_poker.rules.cards import DECK
from tests.support.games.house import turn_of
from tests.unit.holdem.notation import Felt

SEARCH = HOLDEM.bots["search"]
BOARDS, DRAWS = 8, 1000
TO_THE_FLOP = "call, check"
TO_THE_RIVER = f"{TO_THE_FLOP}, check, check, check, check"


def decisions(moves, board, stack):
    """Yield a turn of the seat that acts after the moves, for each of its decisions so far."""
    spare = [card for card in DECK if card not in board]
    deal = [stack] * 2, f"{spare[0]}{spare[1]} {spare[2]}{spare[3]}", " ".join(board)
    made, seat = moves.split(", "), Felt(*deal).play(moves).state.actor
    for count in range(len(made) + 1):
        felt = Felt(*deal).play(", ".join(made[:count])) if count else Felt(*deal)
        if felt.state.actor == seat:
            yield turn_of(felt.state, felt.view(seat), count), (made[count:] or [None])[0]


def holes_and_moves(moves, board, stack=200, draws=DRAWS):
    """Deal `search` random holes. Yield its next move with each that makes the same moves."""
    turns, rng = [*decisions(moves, board, stack)], Random(1)
    for _ in range(draws):
        hole = tuple(rng.sample([card for card in DECK if card not in board], 2))
        for turn, made in turns:
            turn.view.holes[turn.seat] = hole
            if (move := SEARCH(turn)) != made:
                if made is None:
                    yield hole, move
                break


def boards():
    return [Random(seed).sample(DECK, 5) for seed in range(BOARDS)]


def folds(moves, stack=200):
    found = Counter(move for board in boards() for _, move in holes_and_moves(moves, board, stack))
    assert found.total() > 200
    return found["fold"] / found.total()


@pytest.mark.parametrize(("bet", "stack"), [(2, 200), (6, 200), (13, 200), (198, 200), (40, 5000)])
def test_a_bluff_of_any_size_on_the_river_wins_little_or_nothing(bet, stack):
    folded, pot = folds(f"{TO_THE_RIVER}, raise {bet}", stack), 4
    assert folded * pot - (1 - folded) * bet < 0.15 * pot


@pytest.mark.parametrize(
    ("moves", "bet"), [(TO_THE_FLOP, 2), (f"{TO_THE_FLOP}, check, check", 3), (TO_THE_RIVER, 6)]
)
def test_after_its_own_check_a_bluff_wins_less_than_a_weak_hole_s_share_of_the_pot(moves, bet):
    """Even a weak hole wins about a third of the showdowns against a range that has checked."""
    folded, pot = folds(f"{moves}, check, raise {bet}"), 4
    assert folded * pot - (1 - folded) * bet < pot / 3


def test_it_sometimes_checks_a_strong_hole_in_position_and_mostly_bets_it():
    found = Counter()
    for board in boards():
        flop = parse_cards(board[:3])
        for hole, move in holes_and_moves(f"{TO_THE_FLOP}, check", board):
            if max(card // 4 for card in flop) in [card // 4 for card in parse_cards(hole)]:
                found[move == "check"] += 1
    assert found.total() > 100
    assert 0.05 < found[True] / found.total() < 0.5


def test_the_range_that_it_supposes_it_has_is_the_one_that_it_plays():
    moves, board = f"{TO_THE_FLOP}, check, raise 3, call, check, check", boards()[0]
    *_, (turn, _) = decisions(moves, board, 200)
    supposed = ranges(Reader(SEARCH.budget // 4), Story.of(turn.view))[turn.seat]
    holes = [hole for hole, _ in holes_and_moves(moves, board, draws=4000)]
    values = {
        hole_number(*parse_cards([one, two])): eval7(parse_cards([one, two, *board]))
        for one in DECK
        for two in DECK
        if one < two and one not in board and two not in board
    }
    played = [values[hole_number(*parse_cards(hole))] for hole in holes]
    assert len(played) > 400
    for limit in np.quantile(played, [0.1, 0.5, 0.9]):
        share = sum(supposed[number] for number, value in values.items() if value <= limit)
        assert share == pytest.approx(np.mean(played <= limit), abs=0.05)
