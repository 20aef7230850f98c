"""Records and hand histories as arrays. The kernel's rows are held to those from the views."""

from dataclasses import fields
from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

from parlour import Moved, ParlourError, Record, envs, random_move
from parlour.envs import _replays
from parlour.envs._opponents import OpenTable
from parlour.envs._task import Task
from parlour.kernel._compiled import Compiled
from tests.support.data import DATA
from tests.support.games.playing import NAMES
from tests.support.shell import Shell

OPTIONS = {
    "dominoes": {"deals": 2},
    "holdem": {"hands": 8, "carry": True, "stack": 2000},
    "omaha": {"hands": 8},
    "tarot": {"deals": 2, "taker": 1, "deal": [card * 4 // 72 for card in range(72)] + [4] * 6},
}
HISTORY = """
variant = "NT"
antes = [0, 0, 0]
blinds_or_straddles = [{small}, 1, 0]
min_bet = 1
starting_stacks = [100, 100, 100]
players = ["Ann", "Bob", "Cy"]
actions = [
  "d dh p1 {hole}", "d dh p2 7c2d", "d dh p3 AhAd", "p3 cbr 3", "p1 f", "p2 cc",
  "d db Ks9d4c", "p2 {reply}",
]
"""


def recorded(name, seed=1, moves=None, players=None, **options):
    """A record of random moves, and what a bot at the table was shown before each."""
    task, rng = Task.read(name, players, OPTIONS.get(name, {}) | options), Random(seed)
    table, shown = OpenTable(task, {}, seed), []
    while len(shown) != moves and (turn := table.next_turn()):
        shown.append(envs.encode(turn)[0].tobytes())
        is_shown = turn.prompt and any(
            getattr(each, "verb", "") == "handful" for each in turn.legal
        )
        table.play(random_move(turn.legal[-1:] if is_shown else turn.legal, rng))
    table.abandon()
    return table._referee.record, shown


def columns(data):
    arrays = {field.name: getattr(data, field.name) for field in fields(data)[1:]}
    return {name: array.tobytes() for name, array in arrays.items() if array is not None}


def on_views(monkeypatch, *arguments, **keywords):
    with monkeypatch.context() as patch:
        patch.setattr(Compiled, "is_built", False)
        return envs.dataset(*arguments, **keywords)


@pytest.mark.parametrize("name", NAMES)
def test_the_rows_are_what_the_players_saw_and_did(name, monkeypatch):
    record, shown = recorded(name)
    slow = on_views(monkeypatch, record)
    monkeypatch.setattr(_replays, "_add_on_views", None)
    data = envs.dataset(Record.from_json(record.to_json()))
    assert columns(data) == columns(slow)
    assert data.masks[np.arange(len(data)), data.actions].all()
    parts = data.encoding.split(data.observations)
    is_later = parts["chosen"].any(1) | parts["handful_size"].any(1) if name == "tarot" else False
    assert [
        row.tobytes() for row in data.observations[~(is_later | np.zeros(len(data), bool))]
    ] == shown
    assert name != "tarot" or (parts["handful_size"].any() and parts["chosen"].sum(1).max() > 6)
    assert data.is_exact.all() == (name not in ("holdem", "omaha"))
    unit = data.encoding.reward_unit * (-1 if name in ("dominoes", "guillotine") else 1)
    so_far = parts["scores"][:, 0] * np.sign(unit)
    assert data.returns + so_far == pytest.approx(np.take(record.scores, data.seats) / unit)


def test_exact_actions_replay_the_game():
    record, _ = recorded("tarot", deal=None, deals=1)
    data, pair = envs.dataset(record), Task.read("tarot", None, record.options)
    state = pair.kernel.start()
    pair.kernel.follow(state, record.events[0])
    for action in data.actions:
        state.step(action)
    assert state.scores() == record.scores


def test_files_folders_and_records_are_numbered_and_chosen_among(tmp_path, monkeypatch):
    monkeypatch.setattr(_replays, "FIRST_ROWS", 16)
    records = [
        recorded("holdem", seed, players=players)[0] for seed, players in enumerate([2, 3, 2])
    ]
    records.append(recorded("dominoes")[0])
    (tmp_path / "notes.txt").write_text("not a record")
    (file := tmp_path / "games.jsonl").write_bytes(b"\n".join(each.to_json() for each in records))
    data = envs.dataset(records, game="Holdem", players=2)
    assert set(data.games) == {0, 2}
    for source in (file, str(file), tmp_path, [file], iter(records)):
        assert columns(envs.dataset(source, game="holdem", players=2)) == columns(data)
    own = envs.dataset(file, players=2, player="1", raise_sizes=[1])
    assert own.observations.tobytes() == data.observations[data.seats == 1].tobytes()
    assert own.masks.shape[1] == 5
    with pytest.raises(ParlourError, match=r"3 players.*first record.*2 players.*choose among"):
        envs.dataset(file)


def test_a_players_copy_gives_only_the_seats_whose_cards_it_has():
    record, _ = recorded("holdem")
    whole = envs.dataset(record)
    with pytest.warns(UserWarning, match="biased sample") as warned:
        data = envs.dataset(record.copy_for(2))
    assert str(warned[0].message).count(f" {len(whole) - len(data)} moves,") == 1
    assert (data.seats == 2).sum() == (whole.seats == 2).sum() < len(data) < len(whole)
    assert {row.tobytes() for row in data.observations} < {
        row.tobytes() for row in whole.observations
    }


def test_a_house_bot_has_its_short_name_and_a_wrong_name_gets_the_right_ones():
    record = replace(recorded("dominoes")[0], players=["ann", *["parlour.heuristic"] * 3])
    assert set(envs.dataset(record, player="heuristic").seats) == {1, 2, 3}
    with pytest.raises(ParlourError, match=r"dominoes for 4, by ann, parlour\.heuristic"):
        envs.dataset(record, player="bob")


def test_an_aborted_game_has_no_returns():
    data = envs.dataset(recorded("dominoes", moves=9)[0])
    assert len(data) == 9
    assert np.isnan(data.returns).all()


@pytest.mark.parametrize(("name", "players"), [("carcassonne", 3), ("dominoes", 4)])
def test_the_moves_of_an_ejected_seats_substitute_are_left_out(tmp_path, name, players):
    (tmp_path / "quitter.py").write_text(
        "left = [0] * 4\ndef play(turn):\n    left.pop()\n    return turn.default\n"
    )
    bots = "--bot quitter.py" + " --bot random" * (players - 1)
    Shell(tmp_path, tmp_path / "home").run(*f"play {name} {bots} --seed 1 --record g.jsonl".split())
    data = envs.dataset(tmp_path / "g.jsonl")
    assert sorted(np.bincount(data.seats))[0] == 4
    assert sorted(np.bincount(data.seats))[1] > 20


def test_a_spoilt_record_is_refused_by_its_id():
    record, _ = recorded("dominoes")
    moved = record.events[1]
    for spoilt, message in [
        (replace(record, scores=[0, 0, 0, 0]), "the scores should be"),
        (replace(record, events=record.events[:9]), "stop before"),
        (replace(record, events=[record.events[0], Moved(moved.seat, "6H")]), "event 1"),
        (replace(record, events=[{"type": "earthquake"}]), "unreadable"),
        (replace(record, options={"deals": 0}), "bad option"),
    ]:
        with pytest.raises(ParlourError, match=f"^{record.id}: .*{message}"):
            envs.dataset(spoilt)
    for nothing, message in [([], "no move"), (7, "neither a record nor a path")]:
        with pytest.raises(ParlourError, match=message):
            envs.dataset(nothing)


def test_a_dataset_has_a_limit(monkeypatch):
    monkeypatch.setattr(_replays, "MAX_BYTES", 350 * 4 * 10)
    with pytest.raises(ParlourError, match="at most 10 rows"):
        envs.dataset(recorded("dominoes")[0])


@pytest.mark.parametrize("small", [0.5, 1])
def test_a_hand_history_is_in_big_blinds_with_its_raises_at_the_nearest_size(tmp_path, small):
    (file := tmp_path / "hand.phh").write_text(HISTORY.format(small=small, hole="QsJs", reply="f"))
    data = envs.dataset(file, raise_sizes=[0, 2])
    names = [data.encoding.actions[action] for action in data.actions]
    assert names == ["raise 0 pot", "fold", "call", "check"]
    assert data.is_exact.tolist() == [False, True, True, False]
    assert data.returns.tolist() == [3 + small, -small, -3, -3]
    assert data.encoding.split(data.observations)["pot"][:, 0].tolist()[::3] == [
        1 + small,
        6 + small,
    ]


def test_a_history_with_unknown_cards_or_a_fault(tmp_path):
    (file := tmp_path / "hand.phh").write_text(HISTORY.format(small=1, hole="????", reply="cc"))
    with pytest.warns(UserWarning, match="hide the cards behind 1 move,"):
        assert envs.dataset(file).seats.tolist() == [2, 1, 1]
    assert envs.dataset(file, player="Cy").seats.tolist() == [2]
    file.write_text(HISTORY.format(small=1, hole="????", reply="cbr 500"))
    with pytest.raises(ParlourError, match=r"hand\.phh, hand 1: action 8"):
        envs.dataset(file)


@pytest.mark.skipif(not DATA.exists(), reason=f"there is no outside data at {DATA}")
def test_pluribuss_hands_give_the_same_rows_on_both_paths(monkeypatch):
    folder = DATA / "poker/phh/pluribus"
    data = envs.dataset(folder, player="Pluribus")
    assert len(data) > 300
    assert columns(data) == columns(on_views(monkeypatch, folder, player="Pluribus"))


@pytest.mark.parametrize(("name", "budget"), [("tarot", 100), ("omaha", 20)])
def test_a_budget_adds_the_searchs_values(name, budget):
    data = envs.dataset(recorded(name, moves=8)[0], budget=budget)
    assert data.values.shape == data.masks.shape
    assert (data.values.max(1) == 0).all()
    assert np.isneginf(data.values[~data.masks]).all()
