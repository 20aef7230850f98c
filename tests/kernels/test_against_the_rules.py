"""The Python rules are the truth, and each kernel is held to them at every step."""

from collections import Counter
from itertools import count
from random import Random

import pytest

from parlour import Moved
from parlour_poker import eval7, eval_omaha, hand_info
from parlour_poker.evaluator.classes import hand_classes
from parlour_tarot import DealScored, DealVoided
from tests.support.games.kernels import TABLES, Pair, assert_same, random_pair

GAMES = {
    "carcassonne": 40,
    "dominoes": 1000,
    "guillotine": 20,
    "holdem": 1000,
    "omaha": 350,
    "tarot": 200,
}
every_kernel = pytest.mark.parametrize("name", TABLES)


def played(name, seed):
    pair, rng = random_pair(name, seed)
    try:
        for _ in pair.play(rng):
            pass
    except AssertionError as error:
        error.add_note(f"{name}, seed {seed}")
        raise
    return pair


def rarities(events):
    for event in events:
        match event:
            case DealVoided(reason):
                yield reason
            case DealScored(reckoning):
                outcome = reckoning.outcome
                yield from (outcome.contract, *outcome.handfuls)
                yield f"slam by {outcome.slam_made}"
                yield f"petit au bout by {outcome.petit_au_bout}"
            case Moved(_, move) if move.startswith("discard") and move.endswith("T"):
                yield "trump discarded"
            case Moved(_, move) if move.startswith("handful") and move.endswith("EXC"):
                yield "Excuse shown"
            case Moved(_, move) if move.startswith("call J"):
                yield "jack called"


@pytest.mark.parametrize("name", [name for name in TABLES if name != "tarot"])
def test_random_games_agree(name):
    assert sum(played(name, seed).moves for seed in range(GAMES[name])) > 5000


def test_random_games_of_tarot_agree_and_reach_its_rare_rules():
    seen = Counter()
    for seed in range(GAMES["tarot"]):
        seen.update(rarities(played("tarot", seed).python.events))
    assert seen.keys() >= {
        *("petit-sec", "all-passed", "prise", "garde", "garde-sans", "garde-contre"),
        *("simple", "double", "triple", "trump discarded", "Excuse shown", "jack called"),
        *("slam by attack", "slam by defence"),
        *("petit au bout by attack", "petit au bout by defence"),
    }


@pytest.mark.long
@pytest.mark.timeout(1800)
@every_kernel
def test_a_million_moves_agree(name):
    moves, seeds = 0, count(10**6)
    while moves < 10**6:
        moves += played(name, next(seeds)).moves


@every_kernel
def test_a_kernel_starts_from_the_view_of_any_seat(name):
    loads, seeds = 0, count()
    while loads < 400:
        pair, rng = random_pair(name, next(seeds))
        encoding = pair.encoding
        for is_between_moves in pair.play(rng):
            if is_between_moves and rng.random() < (0.5 if pair.moves < 20 else 0.05):
                seat = rng.randrange(pair.task.players)
                assert_same(encoding, encoding.load(pair.python.view(seat), rng), pair.kernel, seat)
                loads += 1
        assert_same(encoding, encoding.load(pair.python.view(None), rng), pair.kernel, 0)


@every_kernel
def test_a_kernel_that_starts_from_a_view_of_everything_plays_on_as_the_rules_do(name):
    for seed in range(3 if name in ("guillotine", "carcassonne") else 25):
        pair, rng = random_pair(name, seed)
        view, seen = pair.task.game.observe(pair.task.players, pair.task.options, 0), 0
        for is_between_moves in pair.play(rng):
            if is_between_moves and rng.random() < 0.05:
                for event in pair.python.events[seen:]:
                    view.see(event)
                seen, pair.kernel = len(pair.python.events), pair.encoding.load(view, rng)


def test_a_kernel_starts_from_a_game_of_carcassonne_that_a_seat_has_left():
    pair, rng = Pair("carcassonne", 3), Random(1)
    for _ in pair.play(rng):
        if pair.moves == 40:
            break
    pair.python.events += pair.python.state.withdraw(1)
    pair.kernel = pair.encoding.load(pair.python.view(0), rng)
    actors = {pair.kernel.actor for _ in pair.play(rng)}
    assert actors == {0, 2}


def test_showdowns_go_as_the_evaluator_has_them_in_every_category():
    """Packs of few ranks or few suits make the rare hands common."""
    start, rng, categories = Pair("holdem", 2, stack=1, hands=1).kernel, Random(1), set()
    for _ in range(10_000):
        low, ranks, suits = rng.randrange(13), rng.choice([5, 7, 13]), rng.choice([2, 4])
        pack = [(low + rank) % 13 * 4 + suit for rank in range(ranks) for suit in range(suits)]
        cards, state = rng.sample(pack, 9), start.copy()
        state.follow([1, 0, 2, False, *(1, 0, 2, *cards[:2]), *(1, 0, 1, *cards[2:4])])
        for street in (cards[4:7], cards[7:8], cards[8:]):
            state.follow(street)
        first, second = eval7(cards[:2] + cards[4:]), eval7(cards[2:])
        assert state.scores()[0] == (first < second) - (first > second), cards
        categories.add(hand_info(cards[2:]).group)
    assert len(categories) == 9


def test_showdowns_of_omaha_go_as_the_evaluator_has_them_in_every_category():
    start, rng, categories = Pair("omaha", 2, stack=1, hands=1).kernel, Random(1), set()
    for _ in range(5000):
        low, ranks, suits = rng.randrange(13), rng.choice([7, 9, 13]), rng.choice([2, 4])
        pack = [(low + rank) % 13 * 4 + suit for rank in range(ranks) for suit in range(suits)]
        cards, state = rng.sample(pack, 13), start.copy()
        state.follow([1, 0, 2, False, *(1, 0, 2, *cards[:4]), *(1, 0, 1, *cards[4:8])])
        for street in (cards[8:11], cards[11:12], cards[12:]):
            state.follow(street)
        first, second = (eval_omaha(hole, cards[8:]) for hole in (cards[:4], cards[4:8]))
        assert state.scores()[0] == (first < second) - (first > second), cards
        categories.add(hand_classes()[first].group)
    assert len(categories) == 9
