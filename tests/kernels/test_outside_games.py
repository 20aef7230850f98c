"""A game of somebody else's, with an encoding and no kernel."""

from dataclasses import replace

import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from parlour import Amount, Encoding, Field, ParlourError, envs
from parlour.registry import registered
from parlour_dominoes import DOMINOES
from parlour_dominoes.rules.cards import DECK
from tests.support.shell import ROOT


class HandOnly(Encoding):
    version = 1
    actions = (*DECK, "pass")
    fields = (Field("hand", (4, 8), "The cards in hand, by suit"),)

    def __init__(self, players, options):
        pass

    def observe(self, view, chosen, out):
        for card in view.hand:
            out["hand"][divmod(DECK.index(card), 8)] = 1


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_it_has_every_environment_on_the_slow_path():
    with registered(replace(DOMINOES, name="mine", encoding=HandOnly)):
        with pytest.warns(envs.SlowPathWarning, match=r"mine is on the slow path.* has no kernel"):
            batch = envs.Batch("mine", 2, seed=1)
        api_test(envs.aec("mine", deals=1), num_cycles=50)
        seed_test(lambda: envs.aec("mine", deals=1), num_cycles=50)
        check_env(envs.gym("mine", deals=1))
    assert not batch.is_compiled
    assert batch.observations.sum(1).tolist() == batch.masks.sum(1).tolist() == [8, 8]


def test_without_an_encoding_it_has_none():
    mine = replace(DOMINOES, name="mine", encoding=None)
    with registered(mine), pytest.raises(ParlourError, match="mine declares no encoding"):
        envs.Batch("mine", 2)


def test_an_amount_is_left_to_the_game():
    with pytest.raises(NotImplementedError, match="its own `legal` and `move`"):
        HandOnly(4, None).legal(None, ["pass", Amount("bet", 1, 9)], [])


def test_the_guides_encoding_serves_the_starter_game():
    starter = (ROOT / "deploy/parlour_ops/starters/game/__init__.py.txt").read_text("utf-8")
    guide = (ROOT / "docs/guides/new-game.md").read_text("utf-8").partition("## Training")[2]
    names = {"__name__": __name__, "Encoding": Encoding, "Field": Field}
    exec(starter.replace("$name", "kuhn") + guide.split("```")[1].removeprefix("python"), names)
    kuhn = replace(names["GAME"], encoding=names["GameEncoding"])
    with registered(kuhn):
        with pytest.warns(envs.SlowPathWarning):
            batch = envs.Batch("kuhn", 8, seed=1, hands=1)
        for move in ("check", "bet", "fold"):
            assert not batch.dones.any()
            batch.step([batch.encoding.actions.index(move)] * 8)
    assert batch.rewards.tolist() == [[-1, 1]] * 8


def test_it_has_opponents_an_evaluation_and_the_values_of_its_search():
    with registered(replace(DOMINOES, name="mine", encoding=HandOnly)):
        with pytest.warns(envs.SlowPathWarning):
            batch = envs.Batch("mine", 2, opponents="search?budget=1", skip_forced=True, seed=1)
        values = envs.search_values(batch, 1)
        assert (values.max(1) == 0).all()
        assert (values > -1000).tolist() == batch.masks.tolist()
        assert envs.evaluate(lambda _, masks: masks.argmax(1), "mine", "random", 3).deals == 3
