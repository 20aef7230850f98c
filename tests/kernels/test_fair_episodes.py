"""What would make a measurement wrong: luck that follows the actions, a fixed dealer, and so on."""

import copy
from random import Random

import numpy as np
import pytest

from parlour import Moved, ParlourError, envs
from tests.support.games.kernels import Pair, observation
from tests.support.games.playing import NAMES

TABLES = {
    "carcassonne": {},
    "dominoes": {"deals": 2},
    "holdem": {"hands": 3, "players": 2},
    "tarot": {"deals": 1, "redeal": True},
}
DEALER_FIELDS = {"dominoes": "dealer", "guillotine": "dealer", "holdem": "button"}


def first(masks):
    return masks.argmax(-1)


def last(masks):
    return masks.shape[-1] - 1 - masks[..., ::-1].argmax(-1)


def first_action(observations, masks):
    return first(masks)


def noisy(observations, masks, rng):
    return (rng.random(masks.shape) * masks).argmax(-1)


def openings(batch, choose, games):
    """The first observation of each game in a batch of one."""
    seen = [batch.observations.tobytes()]
    while len(seen) < games:
        batch.step(choose(batch.masks))
        if batch.dones[0]:
            seen.append(batch.observations.tobytes())
    return seen


@pytest.mark.parametrize("name", TABLES)
def test_two_policies_meet_the_same_games_under_one_seed(on_either_path, name):
    one, other = (
        openings(on_either_path(envs.Batch, name, 1, seed=1, **TABLES[name]), choose, 3)
        for choose in (first, last)
    )
    assert one == other
    assert len(set(one)) > 1


def cards_by_hand(make, choose):
    """Each seat's hole and the board, in each hand of two games at which it was seen."""
    env, cards = make(envs.aec, "holdem", 3, hands=4), {}
    env.reset(seed=1)
    for game in range(2):
        for _ in env.agent_iter():
            seen, _, is_over, _, _ = env.last()
            for agent in () if is_over else env.agents:
                fields = env.encoding.split(env.observe(agent)["observation"])
                key = game, fields["hands_left"][0], fields["street"].argmax(), agent
                cards[key] = fields["hole"].tobytes() + fields["board"].tobytes()
            env.step(None if is_over else choose(seen["action_mask"]))
        env.reset()
    return cards


def test_a_hands_holes_and_board_do_not_depend_on_the_earlier_hands(on_either_path):
    rng = np.random.default_rng(1)

    def passive(mask):
        return last(mask[:3])

    def erratic(mask):
        return rng.choice(np.flatnonzero(mask[:4]))

    every, some = (cards_by_hand(on_either_path, choose) for choose in (passive, erratic))
    assert len(set(every.values())) == 2 * 4 * 4 * 3
    assert 30 < len(some) < len(every)
    assert some.items() <= every.items()


def test_a_seat_that_is_out_of_chips_changes_nobody_elses_cards():
    pair = Pair("holdem", 3, stack=[50, 50, 50])
    numbers = pair.encoding._between_hands(pair.python.state)
    numbers[12] = 0  # the stack of seat 0
    full, short = pair.kernel, pair.encoding.new_state(numbers)
    holes = []
    for state in (full, short):
        state.deal(7)
        holes.append([observation(state, pair.encoding, seat)[:52].tolist() for seat in range(3)])
    assert not any(holes[1][0])
    assert holes[0][1:] == holes[1][1:]


@pytest.mark.parametrize("name", NAMES)
def test_every_seat_starts_as_often_unless_the_dealer_is_given(name):
    drawn = envs.Batch(name, 3000, seed=1).actors
    shares = np.bincount(drawn) / len(drawn)
    assert abs(shares - 1 / len(shares)).max() < 0.03
    given = [envs.Batch(name, 9, seed=1, dealer=dealer).actors for dealer in range(len(shares))]
    # A petit sec passes the deal on in Tarot, but it is too rare to come up here.
    assert sorted(actors[0] for actors in given) == list(range(len(shares)))
    assert all(len(set(actors)) == 1 for actors in given)


@pytest.mark.parametrize("name", DEALER_FIELDS)
def test_the_given_dealer_deals_in_every_kind_of_environment(on_either_path, name):
    batch = on_either_path(envs.Batch, name, 1, dealer=2)
    table = on_either_path(envs.aec, name, dealer=2)
    table.reset()
    seen = [
        (batch.actors[0], batch.observations[0]),
        (1, table.observe("player_1")["observation"]),
        (3, envs.gym(name, "random", seat=3, dealer=2).reset(seed=1)[0]),
    ]
    for seat, observed in seen:
        places = batch.encoding.split(observed)[DEALER_FIELDS[name]]
        assert (seat + places.argmax()) % len(places) == 2


def test_equal_players_earn_alike_in_every_seat():
    batch, earned = envs.Batch("dominoes", 4000, seed=1, deals=1), np.zeros(4)
    for _ in range(200):
        batch.step(first(batch.masks))
        earned += batch.rewards.sum(0)
    assert abs(40 * earned / earned.sum() - 10).max() < 0.4


def test_options_that_name_seats_stay_with_those_seats(on_either_path):
    batch = on_either_path(envs.Batch, "holdem", 12, players=3, stack=[20, 40, 60], seed=1)
    fields = batch.encoding.split(batch.observations)
    assert len(set(batch.actors)) == 3
    assert ((fields["stacks"] + fields["bets"])[:, 0] == 10 * (1 + batch.actors)).all()
    batch = on_either_path(envs.Batch, "tarot", 12, taker=1, seed=1)
    assert len(set(batch.actors)) == 4
    takers = batch.encoding.split(batch.observations)["taker"].argmax(1) + batch.actors
    assert (takers % 4 == 1).all()


def test_a_preset_deal_keeps_its_dealer():
    deal = [card % 4 for card in range(72)] + [4] * 6
    assert not envs.Batch("tarot", 20, deal=deal).actors.any()
    with pytest.raises(ParlourError, match="dealer of this table cannot be chosen"):
        envs.Batch("tarot", 1, deal=deal, dealer=1)
    with pytest.raises(ParlourError, match="dealer must be a whole number from 0 to 3"):
        envs.Batch("tarot", 1, dealer=4)


def after_raises(*amounts):
    pair = Pair("holdem", 2)
    pair.follow(pair.python.state.draw(lambda _: Random(1)))
    for move in (*(f"raise {amount}" for amount in amounts), "call"):
        pair.follow(Moved(pair.python.actor, move))
    pair.follow(pair.python.state.draw(lambda _: Random(1)))
    return pair.encoding.split(observation(pair.kernel, pair.encoding, 0))


def test_holdem_keeps_the_raises_of_each_street_in_order():
    one, other = after_raises(10, 20), after_raises(4, 20)
    assert [name for name in one if (one[name] != other[name]).any()] == ["raised_to"]
    assert one["raised_to"][0, :3].tolist() == [[0, 5], [10, 0], [0, 0]]
    war = after_raises(*range(4, 22, 2))
    assert war["raised_to"][0].sum(1).tolist() == [2, 3, 4, 5, 6, 7]
    assert war["raises"][0].tolist() == [4, 5]


def test_holdem_pays_in_the_unit_of_its_observations(on_either_path):
    batch = on_either_path(envs.Batch, "holdem", 1, players=2, big_blind=10, small_blind=3)
    folder = batch.actors[0]
    batch.step([0])
    scores = np.roll(batch.encoding.split(batch.observations[0])["scores"], batch.actors[0])
    assert batch.rewards[0].tolist() == scores.tolist()
    assert scores[folder] == np.float32(-0.3)


def test_a_frozen_bot_with_another_encoding_is_refused():
    usual, own = envs.as_bot(first_action), envs.as_bot(first_action, raise_sizes=(1.0, 2))
    refusal = r"is for holdem version 2, 6 players, raise_sizes=\[0, 0.5, 1, 2\]; .*=\[1, 2\]; give"
    for make in (
        lambda bot: envs.gym("holdem", bot, raise_sizes=[1, 2]),
        lambda bot: envs.Batch("holdem", 1, opponents=bot, raise_sizes=[1, 2]),
        lambda bot: envs.evaluate(first_action, "holdem", bot, 2, hands=1, raise_sizes=[1, 2]),
    ):
        make(own)
        with pytest.raises(ParlourError, match=refusal):
            make(usual)


def test_a_bot_that_is_given_its_identity_refuses_another_table():
    bot = envs.as_bot(first_action, identity=envs.Batch("holdem", 1, players=3).encoding.identity)
    envs.gym("holdem", lambda turn: bot(turn), players=3, seat=1, dealer=0).reset(seed=1)
    with pytest.raises(ParlourError, match=r"is for holdem version 2, 3 players.*, 4 players"):
        envs.gym("holdem", lambda turn: bot(turn), players=4, seat=1, dealer=0).reset(seed=1)


def test_a_policy_that_takes_the_turns_generator_repeats_after_a_resume():
    bot = envs.as_bot(noisy)
    env = envs.gym("dominoes", lambda turn: bot(turn), deals=1)

    def episode(env, seed):
        seen, is_over = [env.reset(seed=seed)[0].tobytes()], False
        while not is_over:
            observed, _, is_over, _, _ = env.step(env.action_masks().argmax())
            seen.append(observed.tobytes())
        return seen

    resumed = copy.deepcopy(env)
    assert episode(env, 1) != episode(env, 2) == episode(resumed, 2)


def test_gym_draws_the_table_after_its_last_step():
    env = envs.gym("holdem", "random", players=2, hands=1, seat=0, dealer=0, render_mode="ansi")
    assert env.render() is None
    for action in (0, 1):  # a fold, and a check that forfeits
        env.reset(seed=1)
        before = env.render()
        assert env.step(action)[2]
        assert env.render().endswith("The learner is seat 1 of this table.")
        assert (env.render() == before) == (action == 1)


def test_a_truncated_agent_ends_the_episode_for_all(on_either_path):
    env = on_either_path(envs.aec, "tarot")
    env.reset(seed=1)
    env.truncations[env.agent_selection] = True
    ends = []
    for _ in env.agent_iter(10):
        ends.append(env.last()[2:4])
        env.step(None)
    assert (ends, env.agents) == ([(False, True)] * 4, [])
