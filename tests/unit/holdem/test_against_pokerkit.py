"""Seeded random tables, refereed a second time by pokerkit."""

from collections import Counter
from random import Random

import pytest
from pokerkit import HandHistory

from parlour import Amount, Moved, find_game
from parlour_poker.holdem import HOLDEM, BoardDealt, Dealt, PotWon, phh
from tests.unit.holdem.notation import Felt, play_patiently, random_table, record_of


def their_legal(theirs):
    moves = ["fold", "call"] if theirs.checking_or_calling_amount else ["check"]
    if theirs.can_complete_bet_or_raise_to():
        least = theirs.min_completion_betting_or_raising_to_amount
        moves.append(Amount("raise", least, theirs.max_completion_betting_or_raising_to_amount))
    return moves


def difference(ours, theirs):
    """The name of the documented way in which the two disagree here, or None if they agree."""
    legal, other = ours.legal(), their_legal(theirs)
    if legal == other:
        return None
    if legal == other[:-1] and theirs.completion_betting_or_raising_amount < ours.options.big_blind:
        return "an all-in below the minimum bet"
    assert legal[:-1] == other
    assert theirs.consecutive_short_all_in_amounts
    return "a further short all-in"


def compare_hand(ours, steps, history, tally):
    """Takes `ours` through one hand's steps, beside pokerkit's reading of its exported history."""
    events = ours.resolve(next(steps))
    for theirs, action in HandHistory.loads(history.to_toml()).state_actions:
        if action and action.split()[1] in ("f", "cc", "cbr", "db"):
            step = next(steps)
            events += ours.play(step.move) if isinstance(step, Moved) else ours.resolve(step)
        if theirs.actor_index is not None:
            assert ours.actor == history.seats[theirs.actor_index] - 1
            assert ours.hand.betting.to_call == theirs.checking_or_calling_amount
            tally[difference(ours, theirs) or "steps that agree"] += 1
    assert ours.hand is None
    assert not theirs.status
    odd = sum(sum(it.shares) % len(it.shares) for it in events if isinstance(it, PotWon))
    for mine, other in zip(history.finishing_stacks, theirs.stacks, strict=True):
        assert abs(mine - other) <= odd
    tally["side pots"] += any(isinstance(it, PotWon) and it.pot for it in events)


def compare_table(state, events, tally):
    ours = HOLDEM.start(len(state.stacks), state.options)
    steps = (it for it in events if isinstance(it, Moved | BoardDealt | Dealt))
    for history in phh.export(record_of(state, events)):
        compare_hand(ours, steps, history, tally)


@pytest.mark.timeout(900)
@pytest.mark.parametrize(
    ("name", "tables"),
    [
        ("holdem", 100),
        ("omaha", 12),
        pytest.param("holdem", 1500, marks=pytest.mark.long),
        pytest.param("omaha", 600, marks=pytest.mark.long),
    ],
)
def test_pokerkit_offers_the_same_actions_and_replays_exports_to_the_same_stacks(name, tables):
    tally = Counter()
    for seed in range(tables):
        rng = Random(seed)
        state = random_table(rng, hands=3, game=find_game(name))
        compare_table(state, play_patiently(state, rng), tally)
    assert tally["steps that agree"] > 15 * tables
    assert tally["side pots"] > tables


@pytest.mark.parametrize(
    ("stacks", "moves", "name"),
    [
        (
            [200, 200, 11],
            "call, call, check, check, check, raise 1, call, call",
            "an all-in below the minimum bet",
        ),
        (
            [33, 200, 200, 26, 31],
            "raise 20, raise 26, raise 31, raise 33, call, call",
            "a further short all-in",
        ),
    ],
)
def test_each_documented_difference_is_real(stacks, moves, name):
    felt, tally = Felt(stacks, small_blind=5, big_blind=10).play(moves).check_down(), Counter()
    compare_table(felt.state, felt.events, tally)
    assert tally[name]
