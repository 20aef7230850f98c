"""A kernel checks all that Python gives it. test_sanitizers.py shows that nothing slips by."""

import numpy as np
import pytest

from parlour import CHANCE
from parlour.envs._plan import LEARNER
from parlour.envs._python_batch import BatchArrays
from parlour.kernel._compiled import extension
from parlour.kernel._kernel import KernelBatch, KernelState
from tests.support.games.kernels import Pair, assert_same, observation, random_pair
from tests.support.games.playing import NAMES


@pytest.fixture
def pair():
    pair = Pair("dominoes")
    pair.kernel.settle(1)
    return pair


@pytest.mark.parametrize(
    ("method", "arguments", "error"),
    [
        ("step", [-1], ValueError),
        ("step", [32], ValueError),
        ("step", [2**70], ValueError),
        ("step", ["7C"], TypeError),
        ("follow", [list(range(32))], ValueError),
        ("follow", [[0] * 2000], TypeError),
        ("follow", [[0.5]], TypeError),
        ("follow", [[2**70]], OverflowError),
        ("follow", [None], TypeError),
        ("settle", [-1], OverflowError),
        ("redeal", [4, 0], ValueError),
        ("playouts", [0, 0], ValueError),
        ("playouts", [1, 0, 4], ValueError),
        ("deal", [-1], OverflowError),
        ("nearest_action", [[1]], ValueError),
        ("observe", [0, np.zeros(3, np.float32)], ValueError),
        ("observe", [0, np.zeros(350)], ValueError),
        ("observe", [0, np.zeros(700, np.float32)[::2]], ValueError),
        ("observe", [0, np.zeros(1401, np.uint8)[1:].view(np.float32)], ValueError),
        ("observe", [0, bytes(1400)], BufferError),
        ("observe", [-1, np.zeros(350, np.float32)], ValueError),
    ],
)
def test_a_bad_argument_is_refused_and_changes_nothing(pair, method, arguments, error):
    assert pair.encoding.size == 350
    before = pair.kernel.copy()
    with pytest.raises(error):
        getattr(pair.kernel, method)(*arguments)
    assert_same(pair.encoding, pair.kernel, before, before.actor)


def test_nothing_is_played_or_redealt_before_the_deal():
    state = Pair("dominoes").kernel
    assert (state.actor, state.legal()) == (CHANCE, [])
    for call in (lambda: state.step(0), lambda: state.redeal(0, 0)):
        with pytest.raises(ValueError, match="no seat is to move"):
            call()
    with pytest.raises(ValueError, match="PyCapsule"):
        KernelState("dominoes", [])


def batch_of(pair, **changes):
    arguments = {
        "starts": (pair.kernel,),
        "first_turn": 0,
        "size": 2,
        "threads": 1,
        "arrays": BatchArrays.zeros(pair.task, 2),
        "roles": (LEARNER,) * 4,
        "weights": None,
        "reward_unit": 1,
        "skips_forced": False,
        "is_endless": True,
    }
    return KernelBatch(**arguments | changes)


@pytest.mark.parametrize("name", BatchArrays._fields)
def test_a_batch_takes_only_arrays_of_its_own_size(pair, name):
    arrays = BatchArrays.zeros(pair.task, 2)
    with pytest.raises(RuntimeError, match="has no games"):
        batch_of(pair).step(LEARNER)
    with pytest.raises(ValueError, match=f"^{name} must be"):
        batch_of(pair, arrays=arrays._replace(**{name: getattr(arrays, name)[1:]}))


def test_a_batch_refuses_a_plan_that_does_not_fit_its_game(pair):
    for changes, message in [
        ({"starts": ()}, "a start is needed"),
        ({"starts": (pair.kernel, None)}, "is a KernelState"),
        ({"starts": (pair.kernel, Pair("guillotine").kernel)}, "of one table"),
        ({"starts": (pair.kernel, Pair("tarot").kernel)}, "of one table"),
        ({"starts": (pair.kernel,) * 2, "first_turn": 3}, "less than the players"),
        ({"first_turn": -1}, "less than the players"),
        ({"roles": (LEARNER,) * 3}, "a role is needed"),
        ({"roles": (LEARNER, 0, 0, 1)}, "a role must be from -2 to 0"),
        ({"weights": np.zeros(3, np.float32)}, "the weights must be"),
    ]:
        with pytest.raises(ValueError, match=message):
            batch_of(pair, **changes)
    with pytest.raises(ValueError, match="has no weights"):
        batch_of(pair).value_actions(1, np.zeros((2, 33), np.float32))


def mangled(numbers, rng):
    numbers = [*numbers]
    for _ in range(rng.choice([1, 1, 2, 5])):
        at = rng.randrange(len(numbers))
        choices = [-2, -1, 0, 1, numbers[at] - 1, numbers[at] + 1, rng.choice(numbers), 2**62]
        numbers[at : at + rng.choice([0, 1, 1, 1, 1, 1, 2])] = [rng.choice(choices)]
    return numbers


class Mangler:
    """Stands in for a kernel's state, and first tries spoilt copies of each list that it gets."""

    def __init__(self, encoding, rng, verdicts, rules, numbers):
        self._encoding, self._rng, self._verdicts = encoding, rng, verdicts
        self._try(numbers, lambda spoilt: KernelState(rules, spoilt))
        self._state = KernelState(rules, numbers)

    def __getattr__(self, name):
        return getattr(self._state, name)

    def follow(self, numbers):
        def followed(spoilt):
            state = self._state.copy()
            state.follow(spoilt)
            return state

        self._try(numbers, followed)
        self._state.follow(numbers)

    def _try(self, numbers, make):
        for _ in range(10):
            try:
                state = make(mangled(numbers, self._rng))
            except ValueError:
                self._verdicts.append(False)
                continue
            self._verdicts.append(True)
            state.settle(0)
            if state.actor >= 0:
                assert state.legal()
                state.redeal(state.actor, 0)
            state.playouts(1, 0)


@pytest.mark.parametrize("name", NAMES)
def test_spoilt_numbers_are_refused_or_give_a_game_that_can_be_played_out(name, monkeypatch):
    verdicts, seed = [], 0
    while len(verdicts) < 3000:
        pair, rng = random_pair(name, seed := seed + 1)

        def make(*arguments, pair=pair, rng=rng):
            return Mangler(pair.encoding, rng, verdicts, *arguments)

        monkeypatch.setattr(extension("parlour.kernel"), "KernelState", make)
        for is_between_moves in pair.play(rng):
            if is_between_moves and rng.random() < 0.3:
                state = pair.encoding.load(pair.python.view(0), rng)
                assert not np.isnan(observation(state, pair.encoding, 0)).any()
        monkeypatch.undo()
    assert 0.05 < np.mean(verdicts) < 0.6
