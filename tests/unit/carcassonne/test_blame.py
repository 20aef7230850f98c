"""Each of the referee's promises is broken on purpose, and no player pays for it."""

from contextlib import suppress

import pytest

from parlour import verify
from parlour._agent.python import PythonAgent
from parlour._embedded.table import referee_game
from parlour.messages.games import YourTurn
from parlour_carcassonne import CarcassonneView, Follower, Graph, RefereeFault, Tile, Violation
from parlour_carcassonne.library import graph as graph_module
from parlour_carcassonne.library.checks import Order
from parlour_carcassonne.library.player_calls import PlayerCalls
from parlour_carcassonne.rules.board import Board
from parlour_carcassonne.rules.state import Carcassonne
from tests.support.games.carcassonne import Diarist, acting, run
from tests.support.tables import answer, begin, game_spec

CAP = Tile("E", 0, -1, 180)


def as_bots(*players):
    """The record of players that sit as they do in a child process or on a hall."""
    agents = [PythonAgent(lambda _, it=it: it) for it in players]
    return referee_game(game_spec("carcassonne", len(players)), agents)


@pytest.fixture
def lists_a_bad_tile(monkeypatch):
    monkeypatch.setattr(graph_module, "tile_at", lambda kind, _: Tile(kind, 9, 9, 0))


def stubborn(turn):
    with suppress(Exception):
        turn.potential_locations_for_tile()
    turn.place_tile(Tile("E", 9, 9, 0))


@pytest.mark.parametrize(
    ("code", "method", "stand_in", "call"),
    [
        ("listed-tiles-fit", "placements", [0], lambda it: it.potential_locations_for_tile("E")),
        ("tile-inserted", "lay", None, lambda it: it.insert_tile(Tile("U", 1, 0, 0))),
        ("listed-followers-fit", "free_positions", [""], Graph.potential_locations_for_followers),
        ("position-taken", "claim", None, lambda it: it.place_follower(CAP, "city:S", "red")),
    ],
)
def test_a_failed_postcondition_is_the_referees_fault(monkeypatch, code, method, stand_in, call):
    graph = Graph().insert_tile(CAP)
    monkeypatch.setattr(Board, method, lambda *_: stand_in)
    with pytest.raises(RefereeFault, match=code):
        call(graph)


def test_followers_that_stay_on_a_region_are_the_referees_fault(monkeypatch):
    graph = Graph().insert_tile(CAP).place_follower(CAP, "city:S", Follower.RED)
    monkeypatch.setattr(Board, "set_claims", lambda *_: None)
    with pytest.raises(RefereeFault, match="followers-removed"):
        graph.complete_regions()[0].remove_followers()


@pytest.mark.parametrize(
    ("code", "call"),
    [
        ("score-of-a-region", lambda it: it.score_and_token(5, 1)),
        ("score-of-a-region", lambda it: it.score_and_token(4, 2)),
        ("announced-tile-fits", lambda it: it.placed_tile(CAP)),
        ("announced-follower-fits", lambda it: it.placed_follower(CAP, Follower.BLUE, "city:S")),
    ],
)
def test_a_false_announcement_never_reaches_the_player(code, call):
    player, graph = Diarist(), Graph().insert_tile(CAP).place_follower(CAP, "city:S", Follower.RED)
    calls = PlayerCalls(player, 0, print, graph)
    calls.score_and_token(4, 1)
    with pytest.raises(Violation) as raised:
        call(calls)
    assert raised.value.code == code
    assert (player.scores, player.tiles, player.followers) == ([(4, 1)], [], [])


def test_nothing_is_announced_during_a_turn():
    posted = []
    calls = PlayerCalls(acting(lambda _: calls.placed_tile(CAP)), 0, posted.append, Graph())
    calls.take_turn(7)
    assert [fault.code for fault in posted] == ["quiet-during-turn"]


@pytest.mark.usefixtures("lists_a_bad_tile")
def test_a_fault_in_the_adapter_stops_an_administrators_game_with_nobody_eliminated():
    other = Diarist()
    message, record = run(acting(stubborn), other)
    assert (record.ejections, record.aborted) == ([], "a fault of the referee's")
    assert other.messages == [message] == ["The game was stopped before its end, and nobody wins."]


@pytest.mark.usefixtures("lists_a_bad_tile")
def test_after_a_fault_in_its_adapter_a_bot_keeps_its_seat_and_plays_the_default(capsys):
    record = as_bots(acting(stubborn), Diarist())
    assert (record.ejections, record.aborted) == ([], None)
    assert "listed-tiles-fit" in capsys.readouterr().err


def test_a_wrong_score_from_the_rules_is_caught_and_ejects_nobody(monkeypatch, capsys):
    monkeypatch.setattr("parlour_carcassonne.rules.state.points", lambda *_: 1000)
    assert run(Diarist(), Diarist())[1].ejections == []
    assert "score-of-a-region" in capsys.readouterr().err


def test_a_fault_in_the_view_ejects_no_bot(monkeypatch):
    monkeypatch.setattr(CarcassonneView, "_see_score", lambda *_: 1 / 0)
    assert as_bots(Diarist(), Diarist()).ejections == []


def test_a_fault_in_the_rules_aborts_the_game_and_its_record_verifies(monkeypatch):
    monkeypatch.setattr(Carcassonne, "_finish", lambda _: 1 / 0)
    record = as_bots(Diarist(), Diarist())
    assert (record.ejections, record.aborted) == ([], "a fault of the referee's")
    verify(record)


def test_rules_that_refuse_a_move_that_they_offered_eject_nobody(monkeypatch):
    monkeypatch.setattr(Board, "fits", lambda *_: False)
    agents = [PythonAgent(lambda _: lambda turn: turn.default)] * 2
    record = referee_game(game_spec("carcassonne", 2), agents)
    assert (record.ejections, record.aborted) == ([], "a fault of the referee's")


@pytest.mark.parametrize("missed", [0, 1])
def test_a_player_whose_step_was_made_for_it_is_told_and_plays_on(missed):
    referee, player, step = begin("carcassonne", 2), Diarist(), 0
    agent = PythonAgent(lambda _: player)
    while referee.record is None:
        [turn] = [it for _, it in referee.take_messages() if isinstance(it, YourTurn)]
        move = agent.answer(turn).move if turn.seat == 0 else None
        answer(referee, None if step == missed else move)
        step += 1
    assert referee.record.ejections == []
    assert player.turns >= 35


def test_a_player_that_restarts_between_its_two_steps_passes_and_catches_up():
    referee, player = begin("carcassonne", 2), Diarist()
    for _ in range(9):
        answer(referee)
    referee.take_messages()
    referee.sync("ann", 0, 0)
    agent = PythonAgent(lambda _: player)
    assert agent.answer(referee.take_messages()[0].message).move == "pass"
    for _ in range(3):
        answer(referee)
    assert agent.answer(referee.take_messages()[-1].message).move in referee.match.state.legal()
    assert len(player.tiles) == 6


@pytest.mark.parametrize(
    ("calls", "verdict"),
    [
        *[(calls, "whole") for calls in ("a", "x a x x b x", "a b", "a x")],
        *[(calls, "begun") for calls in ("", "x x")],
        *[(calls, "broken") for calls in ("b", "a a", "a x a", "a b b", "a b x b", "x b")],
    ],
)
def test_an_order_reads_as_the_specification_writes_it(calls, verdict):
    order, progress = Order("others* . a . others* [ . b ] . others*"), 0
    for call in calls.split():
        progress = order.successors(call).get(progress)
    assert verdict == (
        "broken" if progress is None else "whole" if order.may_end(progress) else "begun"
    )
