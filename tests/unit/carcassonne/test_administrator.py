import subprocess
import sys
import threading
from contextlib import suppress

import pytest

from parlour import Ejected, Moved, ParlourError, verify
from parlour_carcassonne import (
    Administrator,
    Follower,
    RefereeFault,
    RegionCompleted,
    SeatWithdrawn,
    Violation,
)
from parlour_carcassonne.rules.violations import CONTRACTS, RULES
from tests.support.games.carcassonne import ROGUES, Diarist, acting, ejections, example, run
from tests.support.shell import EXAMPLES, ROOT, wait_for

PLAYERS = [name for name, (path, _) in ROGUES.items() if "(Player)" in path.read_text()]


def test_five_players_get_a_colour_each_and_a_sixth_gets_none():
    administrator = Administrator()
    assert [administrator.register(Diarist()) for _ in range(6)] == [*Follower, None]


def test_the_order_is_register_and_then_one_game():
    administrator = Administrator(move_time=60)
    with pytest.raises(Violation, match="Register at least one"):
        administrator.run_game()
    administrator.register(Diarist())
    assert " win" in administrator.run_game()
    assert administrator.record.players == ["red", "parlour.heuristic"]
    for call in administrator.run_game, lambda: administrator.register(Diarist()):
        with pytest.raises(Violation):
            call()
    with pytest.raises(ParlourError, match="move_time"):
        Administrator(move_time=0)


@pytest.mark.parametrize("seed", range(3))
def test_a_player_is_told_of_the_others_placements_its_own_scores_and_the_end(seed):
    players = [Diarist() for _ in range(3)]
    message, record = run(*players, seed=seed)
    verify(record)
    assert (record.ejections, record.aborted) == ([], None)
    assert any(player.scores for player in players)
    for seat, player in enumerate(players):
        others = [it.move for it in record.events if isinstance(it, Moved) and it.seat != seat]
        completed = [it for it in record.events if isinstance(it, RegionCompleted)]
        assert [f"tile {it.x} {it.y} {it.rotation}" for it in player.tiles] == others[::2]
        assert len(player.followers) == sum(move != "pass" for move in others[1::2])
        assert [*Follower][seat] not in player.followers
        assert player.scores == [
            (it.points * (seat in it.seats), own)
            for it in completed
            if (own := sum(claim.seat == seat for claim in it.followers))
        ]
        assert player.messages[-1] == message


def test_the_gallery_and_the_manual_cover_every_contract():
    assert {code for _, code in ROGUES.values()} == {*RULES, "crash", "timeout"}
    manual = (ROOT / "docs/reference/carcassonne-interfaces.md").read_text("utf-8")
    assert [code for code in CONTRACTS if f"`{code}`" not in manual] == []


@pytest.mark.parametrize("name", PLAYERS)
def test_a_rogue_is_eliminated_and_the_others_are_told_and_play_on(name):
    path, code = ROGUES[name]
    witness = Diarist()
    message, record = run(
        example(path), witness, Diarist(), move_time=2 if code == "timeout" else 60
    )
    verify(record)
    assert ejections(record) == [(0, code)]
    assert f"Red is eliminated, under the contract {code}." in set(witness.messages)
    assert f"under the contract {code}." in message
    assert witness.turns > 20


@pytest.mark.parametrize("fault", [lambda turn: 1 / 0, lambda turn: turn.place_tile(None)])
def test_the_tile_that_a_violator_had_placed_stays(fault):
    def take_turn(turn):
        turn.place_tile(turn.potential_locations_for_tile()[0])
        fault(turn)

    _, record = run(acting(take_turn), Diarist())
    assert [type(event) for event in record.events[1:4]] == [Moved, Ejected, SeatWithdrawn]


def test_the_last_player_left_wins_and_hears_so_even_without_a_turn():
    survivor = Diarist()
    message, record = run(acting(lambda turn: None), survivor)
    assert message.splitlines()[0] == survivor.messages[-1] == "Blue wins: blue 0."
    assert (record.places(), survivor.turns) == ([2, 1], 0)


def test_a_violator_that_catches_the_exception_and_spins_is_eliminated_at_once_and_stopped():
    threads = []

    def take_turn(turn):
        threads.append(threading.current_thread())
        with suppress(Violation):
            turn.place_tile(None)
        while True:
            pass

    assert ejections(run(acting(take_turn), Diarist())[1]) == [(0, "tile-not-placeable")]
    assert wait_for(lambda: not threads[0].is_alive())


def test_a_violation_in_a_thread_of_the_players_own_counts():
    def take_turn(turn):
        def cheat():
            with suppress(Violation):
                turn.place_tile(None)

        thread = threading.Thread(target=cheat)
        thread.start()
        thread.join()
        Diarist().take_turn(turn)

    assert ejections(run(acting(take_turn), Diarist())[1]) == [(0, "tile-not-placeable")]


@pytest.mark.parametrize("method", ["placed_tile", "placed_follower", "score_and_token"])
@pytest.mark.parametrize("error", [SystemExit(), KeyboardInterrupt(), RefereeFault("not mine")])
def test_whatever_a_player_raises_in_any_call_is_its_own_crash(method, error):
    def fail(*_):
        raise error

    player = example(EXAMPLES / "surveyor.py")
    setattr(player, method, fail)
    assert ejections(run(Diarist(), player)[1]) == [(1, "crash")]


def test_a_call_with_the_wrong_arguments_is_the_players_crash():
    _, record = run(acting(lambda turn: turn.place_tile()), Diarist())
    assert (ejections(record), record.aborted) == ([(0, "crash")], None)


@pytest.mark.parametrize("seed", range(4))
def test_a_player_with_its_own_graph_is_not_tripped_by_anothers_elimination(seed):
    surveyors = [example(EXAMPLES / "surveyor.py") for _ in range(2)]
    _, record = run(example(ROGUES["spendthrift"][0]), *surveyors, Diarist(), seed=seed)
    assert (ejections(record), record.aborted) == ([(0, "no-follower-left")], None)


def test_contracts_survive_optimised_python():
    program = "from parlour_carcassonne import Graph; Graph().insert_tile(None)"
    done = subprocess.run([sys.executable, "-OO", "-c", program], capture_output=True, text=True)
    assert "Violation: Insert into a graph only" in done.stderr
