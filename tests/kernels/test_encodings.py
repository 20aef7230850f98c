"""What an observation holds and hides, and that a table gives the same as training."""

from hashlib import blake2b
from random import Random

import numpy as np
import pytest

from parlour import CHANCE, OVER, IllegalMove, Moved, ParlourError, envs, random_move
from parlour._house.bots import find_house_bot
from parlour.envs._opponents import CallableOpponent, OpenTable
from parlour.envs._spaces import observation_box
from parlour.testing import cases_of
from tests.support.games.kernels import Pair, observation, random_pair
from tests.support.games.playing import NAMES

VERSIONS = {
    "carcassonne": (1, "f47b0d4eb1c1"),
    "dominoes": (1, "bc9ad49f7eed"),
    "guillotine": (1, "c357d1e6d318"),
    "holdem": (2, "6e8e44992d42"),
    "omaha": (2, "0eb33b95b605"),
    "tarot": (1, "d43db90812cd"),
}
"""A policy is trained on one version. If a digest changes, so must the encoding's `version`."""
every_name = pytest.mark.parametrize("name", NAMES)


@every_name
def test_a_version_keeps_its_actions_and_observations(name):
    encoding = Pair(name).encoding
    layout = [*encoding.actions, *((field.name, field.shape) for field in encoding.fields)]
    digest, state = blake2b(repr(layout).encode(), digest_size=6), encoding.start()
    for step in range(300):
        state.settle(step)
        if legal := state.legal():
            digest.update(observation(state, encoding, state.actor).astype("<f4").tobytes())
            state.step(legal[step * 7 % len(legal)])
    assert (encoding.version, digest.hexdigest()) == VERSIONS[name]


@every_name
def test_every_number_is_within_its_stated_range(name):
    batch = envs.Batch(name, 16, seed=1)
    box = observation_box(batch.encoding)
    for _ in range(1000):
        batch.step(batch.sample())
        assert ((box.low <= batch.observations) & (batch.observations <= box.high)).all()


def followed(encoding, steps):
    state = encoding.start()
    for step in steps:
        encoding.follow(state, step)
    return state


def is_playable(task, steps):
    state = task.game.start(task.players, task.options)
    try:
        for step in steps:
            if state.actor != (step.seat if isinstance(step, Moved) else CHANCE):
                return False
            state.play(step.move) if isinstance(step, Moved) else state.resolve(step)
    except IllegalMove:
        return False
    return True


@pytest.mark.parametrize("name", [name for name in NAMES if name != "carcassonne"])
def test_changing_what_a_seat_cannot_see_changes_nothing_that_it_observes(name):
    """The kernel knows every card. Carcassonne hides nothing but the order of the draws."""
    twins = revealing = seed = 0
    while twins < 150:
        pair, rng = random_pair(name, seed := seed + 1)
        task, encoding, state, steps = pair.task, pair.encoding, pair.python.state, []
        make_twin = cases_of(task.game).twin
        while state.actor != OVER and len(steps) < 100:
            if state.actor == CHANCE:
                steps += state.resolve(state.draw(lambda _, rng=rng: rng))[:1]
                continue
            seat = rng.randrange(task.players)
            twin = make_twin(steps, seat, rng) if rng.random() < 0.2 else None
            if twin and is_playable(task, twin):
                real, other = followed(encoding, steps), followed(encoding, twin)
                same = [
                    (observation(real, encoding, it) == observation(other, encoding, it)).all()
                    for it in range(task.players)
                ]
                assert same[seat]
                assert seat != state.actor or real.legal() == other.legal()
                twins, revealing = twins + 1, revealing + (not all(same))
            steps += state.play(random_move(state.legal()[: rng.choice([1, 2, 50])], rng))[:1]
    assert revealing > 75


def table_for_seat_1(task):
    bot, others = find_house_bot(task.game, "random"), {*range(task.players)} - {1}
    return OpenTable(task, {seat: CallableOpponent(bot) for seat in others}, seed=1)


@every_name
def test_a_bot_at_a_table_is_given_what_the_kernel_gives_in_training(name):
    options = {
        "tarot": {"taker": 1},
        "holdem": {"hands": 10, "raise_sizes": [0.75]},
        "omaha": {"hands": 10},
    }.get(name, {})
    settings = {key: options[key] for key in options if key == "raise_sizes"}
    pair, rng = Pair(name, **options), Random(1)
    table = table_for_seat_1(pair.task)
    events, seen, longest = table._referee.match.events, 0, 0
    while turn := table.next_turn():
        for event in events[seen:]:
            pair.encoding.follow(pair.kernel, event)
        seen, state, chosen, is_whole = len(events), pair.kernel.copy(), [], False
        while not is_whole:
            observed, mask = envs.encode(turn, chosen, **settings)
            assert observed.tobytes() == observation(state, pair.encoding, 1).tobytes()
            assert np.flatnonzero(mask).tolist() == state.legal()
            chosen.append(rng.choice(state.legal()))
            is_whole, move = state.step(chosen[-1]), envs.decode(turn, *chosen, **settings)
            assert is_whole == (move is not None)
        actions = iter(chosen)
        assert envs.as_bot(lambda *_, actions=actions: next(actions), **settings)(turn) == move
        table.play(move)
        longest = max(longest, len(chosen))
    assert longest >= (6 if name == "tarot" else 1)


def test_a_bots_mistakes_with_actions_are_named():
    task = Pair("holdem", 2).task
    turn = table_for_seat_1(task).next_turn()
    moves = [envs.decode(turn, action) for action in np.flatnonzero(envs.encode(turn)[1])]
    assert moves == ["fold", "call", "raise 4", "raise 6", "raise 10", "raise 200"]
    with pytest.raises(ParlourError, match="action 1, 'check', is not legal now"):
        envs.decode(turn, 1)
    with pytest.raises(ParlourError, match="'fold' is complete"):
        envs.encode(turn, [0])
    with pytest.raises(ParlourError, match="no setting 'sizes'"):
        envs.encode(turn, sizes=[1])
