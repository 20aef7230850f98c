"""`envs.evaluate` gives a batched policy the result that `parlour compare` would."""

import msgspec
import numpy as np
import pytest

from parlour import ParlourError, envs
from parlour.kernel._compiled import Compiled
from tests.support.games.playing import NAMES
from tests.support.shell import EXAMPLES, Shell

ONE_DEAL = {"deals": 1}
FIRST = """
from parlour import envs

play = envs.as_bot(lambda observation, mask: mask.argmax())
"""


def first(observations, masks):
    return masks.argmax(-1)


def calling(observations, masks):
    return np.where(masks[:, 2], 2, 1)


def noisy(observations, masks, rng):
    return (rng.random(masks.shape) * masks).argmax(-1)


@pytest.mark.parametrize("name", NAMES)
def test_a_policy_is_level_with_itself_on_every_deal(name):
    result = envs.evaluate(first, name, first, 20, 1)
    assert (result.difference, result.deals, result.verdict) == (0, 20, "undecided")


def test_the_slow_path_pairs_its_deals_too(monkeypatch):
    monkeypatch.setattr(Compiled, "is_built", False)
    assert envs.evaluate(first, "dominoes", first, 10, 1, options=ONE_DEAL).difference == 0


def test_hands_in_which_the_policy_is_never_asked_count_too():
    """The opponent folds its small blind, and then both check the other hand down."""
    result = envs.evaluate(calling, "holdem", first, 20_000, 1, players=2, hands=1)
    assert result.a_wins.interval[0] < 25 < result.a_wins.interval[1]
    assert result.a_wins.mean == pytest.approx(25, abs=1)
    assert result.a_wins.unit == "big blinds for 100 hands"
    assert result.difference == pytest.approx(1, abs=0.05)


def test_it_agrees_with_compare(tmp_path):
    (tmp_path / "first.py").write_text(FIRST)
    quick = "search?budget=1"
    arguments = "--game dominoes --option deals=1 --deals 100 --seed 1 --workers 1"
    command = "compare", "first.py", quick, "--field", "random", *arguments.split()
    [theirs] = Shell(tmp_path, tmp_path / "home").json_lines(*command)
    result = envs.evaluate(first, "dominoes", quick, 20_000, 1, field="random", options=ONE_DEAL)
    ours = msgspec.json.decode(msgspec.json.encode(result))
    assert theirs["interval"][0] < ours["difference"] < theirs["interval"][1] < 0
    differing = {key for key in theirs if theirs[key] != ours[key]}
    assert differing == {"difference", "interval", "deals", "provenance", "command"}
    assert ours["provenance"] == theirs["provenance"] | {"hashes": {}}
    assert str(result).startswith(f"{quick} is stronger than the policy at dominoes, by ")


def test_the_interval_covers_the_truth():
    """Both sides play at random, so the true lead is 0."""
    results = [
        envs.evaluate(noisy, "dominoes", "random", 60, seed, options=ONE_DEAL) for seed in range(60)
    ]
    assert sum(result.verdict != "undecided" for result in results) <= 4
    assert len({result.difference for result in results}) > 30


def test_a_seed_repeats_it_on_any_number_of_threads():
    one = envs.evaluate(noisy, "tarot", "search?budget=50", 30, options=ONE_DEAL)
    seed = int(one.provenance.seed)
    assert (
        envs.evaluate(noisy, "tarot", "search?budget=50", 30, seed, options=ONE_DEAL, threads=2)
        == one
    )


def test_carcassonne_is_measured_by_its_wins():
    result = envs.evaluate(first, "carcassonne", "search?budget=1", 20, 1)
    assert (result.measure, result.difference, result.verdict) == ("wins", -1, "b")


def test_any_bot_may_be_the_opponent_or_the_field():
    file = str(EXAMPLES / "lowest.py")
    result = envs.evaluate(first, "dominoes", file, 4, 1, field="heuristic", options=ONE_DEAL)
    assert (result.deals, result.opponent, result.field) == (4, "lowest", "heuristic")
    assert [*result.provenance.hashes] == ["b"]
    assert envs.evaluate(first, "dominoes", deals=2, options=ONE_DEAL).opponent == "heuristic"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"policy": lambda turn: "pass"}, "plays one game at a time"),
        ({"policy": lambda _, masks: masks.argmin(1)}, "the policy in seat"),
        ({"opponent": lambda turn: "6H"}, "broke the contract"),
        ({"deals": 0}, "deals must be a whole number from 1 to 10,000,000"),
        ({"seed": "one"}, "seed must be"),
        ({"colour": "red"}, "unknown field `colour`"),
    ],
)
def test_a_bad_argument_is_named(arguments, message):
    with pytest.raises(ParlourError, match=message):
        envs.evaluate(**{"policy": first, "game": "dominoes", "opponent": "random"} | arguments)


def test_a_policy_is_held_to_its_identity_and_options_may_be_numpys():
    trained = envs.Batch("holdem", 1, players=2, hands=np.int64(1), raise_sizes=np.array([0.5, 1]))
    given = {"players": 2, "hands": 1, "identity": trained.encoding.identity}
    assert (
        envs.evaluate(calling, "holdem", "random", 9, 1, raise_sizes=[0.5, 1], **given).deals == 9
    )
    with pytest.raises(ParlourError, match=r"is for .*\[0.5, 1\]; this is .*\[2, 3\]"):
        envs.evaluate(calling, "holdem", "random", 9, 1, raise_sizes=[2, 3], **given)
