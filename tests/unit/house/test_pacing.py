"""How much `search` thinks on a hall, by a clock that its thinking moves."""

import asyncio
import os
from threading import Event

import pytest
from msgspec.structs import replace

from parlour import find_game
from parlour._agent.python import PythonAgent
from parlour._referee.referee import Referee
from parlour.kernel._appraisal import Estimate, Searcher
from parlour_arena.schedule.scheduler import Scheduler
from parlour_bots.pacing import CLOCK_SHARE, paced_bot
from parlour_bots.seats import House, ThinkingSeat
from tests.support.sessions import until
from tests.unit.arena.building import terms

USUAL = 1600


class Machine:
    """It stands in for the search of Dominoes."""

    def __init__(self):
        self.now, self.budgets, self.seconds_a_count = 0.0, [], 0.0
        self.meanwhile = lambda: None

    def appraise(self, turn, budget, include):
        self.budgets.append(budget)
        self.now += budget * self.seconds_a_count
        self.meanwhile()
        return [Estimate(turn.moves[0], 0, 0)]

    def turn(self, bot="search", time_left=2.0, **setup):
        scheduler = Scheduler.create("t", terms(), None)
        referee = Referee(scheduler.game_spec(scheduler.begin(0, 1, 1)[0]))
        referee.resume()
        turn = referee.take_messages()[-1].message
        return replace(turn, house_bot=bot, time_left=time_left, setup=replace(turn.setup, **setup))

    def agent(self):
        return PythonAgent(lambda first: paced_bot(first, lambda: self.now))

    def ask(self, *bot, **setup):
        turn = self.turn(*bot, **setup)
        assert self.agent().answer(turn).move in turn.legal


@pytest.fixture
def machine(monkeypatch):
    machine = Machine()
    monkeypatch.setitem(find_game("dominoes").bots, "search", Searcher(machine.appraise, USUAL))
    return machine


@pytest.mark.parametrize(("bot", "budget"), [("search", USUAL), ("search?Budget=5000", 5000)])
def test_on_a_quiet_hall_it_spends_its_whole_budget(machine, bot, budget):
    machine.seconds_a_count = 1e-5
    machine.ask(bot, table="t")
    assert machine.budgets[-1] == budget


def test_on_a_slow_hall_it_thinks_less_and_keeps_most_of_its_time(machine):
    machine.seconds_a_count = 1e-3
    machine.ask(table="t")
    assert USUAL / 10 < machine.budgets[-1] < USUAL
    assert machine.now <= 2 * CLOCK_SHARE


@pytest.mark.parametrize("setup", [{"table": "t", "chosen_deal": True}, {"table": None}])
def test_in_a_seeded_game_or_a_tournament_it_never_hurries(machine, setup):
    machine.seconds_a_count = 1
    machine.ask(**setup)
    assert machine.budgets == [USUAL]


async def test_it_moves_without_thinking_when_its_turn_to_think_does_not_come(machine):
    house, ended, answers = House(), Event(), asyncio.Queue()
    machine.meanwhile = ended.wait

    def ask(account, time_left, **setup):
        turn = replace(machine.turn(time_left=time_left, **setup), charged_to=account)
        ThinkingSeat(house, machine.agent()).answer(turn, answers.put_nowait)

    try:
        for _ in range(os.cpu_count()):
            ask("ann", 100, table=None)
        ask("ann", 0.04, table="t")
        await answers.get()
        await until(lambda: machine.budgets == [USUAL] * os.cpu_count())
        ask("bob", 100, table=None)  # who does not wait for Ann's
        await until(lambda: len(machine.budgets) > os.cpu_count())
    finally:
        ended.set()
    await until(lambda: not house.thinkers)
