"""What a kernel draws by itself: its deals, its redeals and its playouts."""

from collections import Counter
from itertools import count
from random import Random

import numpy as np
import pytest
from scipy.stats import chisquare

from parlour import CHANCE, OVER, envs
from parlour_dominoes.rules.cards import DECK as SMALL_DECK
from parlour_poker.rules.cards import DECK as POKER_DECK
from parlour_tarot import DECK as TAROT_DECK
from tests.support.games.kernels import (
    PICTURES_TO_SEAT_0,
    Pair,
    assert_same,
    observation,
    random_pair,
)
from tests.support.games.playing import NAMES

HANDS = {
    "dominoes": ("hand", SMALL_DECK),
    "guillotine": ("hand", SMALL_DECK),
    "holdem": ("hole", POKER_DECK),
    "omaha": ("hole", POKER_DECK),
    "tarot": ("hand", TAROT_DECK),
}


def field(pair, state, seat, name):
    return pair.encoding.split(observation(state, pair.encoding, seat))[name]


def hands(pair, state):
    name, deck = HANDS[pair.task.game.name]
    rows = (field(pair, state, seat, name) for seat in range(pair.task.players))
    return [[deck[card] for card in np.flatnonzero(row)] for row in rows]


@pytest.mark.parametrize("name", HANDS)
def test_every_card_is_dealt_as_often_as_any_other(name):
    batch = envs.Batch(name, 10_000, seed=1)
    held = batch.encoding.split(batch.observations)[HANDS[name][0]]
    assert len(set(held.sum(1))) == 1
    assert chisquare(held.sum(0, dtype=float)).pvalue > 0.001


def test_tiles_are_drawn_as_often_as_the_pack_has_them():
    batch = envs.Batch("carcassonne", 10_000, seed=1)
    fields = batch.encoding.split(batch.observations)
    pack = (fields["drawn"][0] + fields["remaining"][0]).astype(float)
    assert chisquare(fields["drawn"].sum(0, dtype=float), pack * 10_000 / 71).pvalue > 0.001


def test_a_kernel_moves_the_button_and_posts_the_stakes_as_a_table_does():
    """The other tests give it each deal whole, with these already worked out."""
    for seed in range(150):
        pair, rng = random_pair("holdem", seed)
        while pair.kernel.actor != OVER:
            if legal := pair.kernel.legal():
                pair.python.step(action := rng.choice(legal))
                pair.kernel.step(action)
                continue
            drawing = pair.kernel.copy()
            drawing.settle(seed)
            pair.follow(pair.python.state.draw(lambda _, rng=rng: rng))
            if pair.kernel.actor >= 0:
                ours, theirs = (observation(it, pair.encoding, 0) for it in (drawing, pair.python))
                assert (ours == theirs)[4 * len(POKER_DECK) :].all()


def test_a_preset_deal_is_the_first_and_only_the_first():
    pair = Pair("tarot", 5, deals=2, deal=PICTURES_TO_SEAT_0)
    preset = [packet.split() for packet in PICTURES_TO_SEAT_0.strip().splitlines()[:5]]
    pair.kernel.settle(1)
    assert hands(pair, pair.kernel) == preset
    for _ in range(5):
        pair.kernel.step(pair.encoding.actions.index("pass"))
    pair.kernel.settle(1)
    assert hands(pair, pair.kernel) != preset


def may_hold(view, seat, card):
    if hasattr(view, "counter"):
        return view.counter.may_hold(seat, card)
    if hasattr(view, "lacks"):
        return card not in view.lacks[seat] and card not in view.played
    return card not in view.board


@pytest.mark.parametrize("name", HANDS)
def test_a_redeal_keeps_to_all_that_the_seat_has_seen(name):
    redeals, changed, seeds = 0, 0, count()
    while redeals < 500:
        pair, rng = random_pair(name, next(seeds))
        for _ in pair.play(rng):
            if rng.random() > 0.3:
                continue
            seat, state = rng.randrange(pair.task.players), pair.kernel.copy()
            state.redeal(seat, redeals)
            assert_same(pair.encoding, state, pair.kernel, seat)
            before, after, view = (
                hands(pair, pair.kernel),
                hands(pair, state),
                pair.python.view(seat),
            )
            assert list(map(len, after)) == list(map(len, before))
            assert len(set().union(*after)) == sum(map(len, after))
            assert all(may_hold(view, it, card) for it, hand in enumerate(after) for card in hand)
            assert state.playouts(1, 0)[0] > 0
            redeals, changed = redeals + 1, changed + (before != after)
    assert changed > 0.8 * redeals


@pytest.mark.parametrize("name", HANDS)
def test_a_redeal_with_nothing_known_is_uniform(name):
    pair, seen = Pair(name), Counter()
    pair.kernel.settle(1)
    for seed in range(1000):
        state = pair.kernel.copy()
        state.redeal(0, seed)
        seen.update(np.flatnonzero(field(pair, state, 1, HANDS[name][0])))
    assert len(seen) == len(HANDS[name][1]) - len(hands(pair, pair.kernel)[0])
    assert chisquare(list(seen.values())).pvalue > 0.001


def test_a_redeal_gives_nobody_a_petit_sec():
    pair = Pair("tarot", 5)
    pair.kernel.settle(next(seed for seed in count() if _lacks_petit(pair, seed)))
    for seed in range(1000):
        pair.kernel.redeal(0, seed)
        trumps = [field(pair, pair.kernel, seat, "hand")[56:] for seat in range(1, 5)]
        assert not any(held[0] and held.sum() == 1 for held in trumps)


def _lacks_petit(pair, seed):
    """Seat 0 has trumps enough that the others' are few, but not the Petit."""
    state = pair.encoding.start()
    state.settle(seed)
    trumps = field(pair, state, 0, "hand")[56:]
    return not trumps[0] and trumps.sum() >= 9


@pytest.mark.parametrize("name", NAMES)
def test_playouts_repeat_with_their_seed_and_leave_the_state_alone(name):
    state = Pair(name).kernel
    assert state.playouts(20, 1) == state.playouts(20, 1) != state.playouts(20, 2)
    assert (state.actor, any(state.scores())) == (CHANCE, False)


def test_playouts_count_moves_and_add_up_scores():
    moves, scores = Pair("dominoes", deals=1).kernel.playouts(2000, 1)
    assert sum(scores) == 2000 * -40
    made, rng = 0, Random(1)
    for _ in range(100):
        pair = Pair("dominoes", deals=1)
        made += sum(pair.play(rng))
    assert moves / 2000 == pytest.approx(made / 100, rel=0.05)
