"""The tiles, and games that people and another engine played, against the rules."""

import json

from parlour import OVER
from parlour_carcassonne import CARCASSONNE, TileDiscarded, TileDrawn
from parlour_carcassonne.rules.tiles import COUNTS, FACES, KINDS, SIDES
from tests.support.data import each_record


def kinds(path):
    return [(kind, (kind, it)) for kind, it in json.loads(path.read_bytes())["kinds"].items()]


def games(path):
    records = [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
    return [(record["id"], record) for record in records]


@each_record("record", "carcassonne/tiles.json", kinds)
def test_the_notation_gives_the_published_tile(record):
    kind, published = record
    segments = KINDS[kind]
    cities, roads, fields, cloisters = (
        [it for it in segments if it.feature == feature]
        for feature in ("city", "road", "field", "cloister")
    )
    assert (COUNTS[kind], bool(cloisters)) == (published["count"], published["cloister"])
    assert [{"edges": [*it.edges], "pennant": it.pennant} for it in cities] == published["cities"]
    assert [{"edges": [*it.edges]} for it in roads] == published["roads"]
    assert [
        {
            "half_edges": [*it.edges],
            "touches_cities": [cities.index(segments[index]) for index in it.borders],
        }
        for it in fields
    ] == published["fields"]
    outline = FACES[kind][0].outline
    edges = [(None, "field", "road", "city")[outline >> 2 * side & 3] for side in range(4)]
    assert dict(zip(SIDES, edges, strict=True)) == published["edges"]


@each_record("record", "carcassonne/games.jsonl", games)
def test_a_recorded_game_has_the_same_choices_scores_and_supplies(record):
    state = CARCASSONNE.new(record["players"])
    view = CARCASSONNE.observe(record["players"], CARCASSONNE.options(), None)
    for number, move in enumerate(record["moves"]):
        events = state.resolve(TileDrawn(move["player"], move["tile"]))
        assert (TileDiscarded(move["tile"]) in events) == move.get("discard", False), number
        found = {}
        if not move.get("discard"):
            found["legal_placements"] = len(state.legal())
            events += state.play(f"tile {move['x']} {move['y']} {move['rotation']}")
            found["legal_followers"] = sorted(it.split()[1] for it in state.legal()[1:])
            events += state.play(f"follower {move['follower']}" if move["follower"] else "pass")
        for event in events:
            view.see(event)
        assert (view.scores, view.supplies) == (state.totals, state.supplies), number
        found |= {"scores": view.scores, "supply": view.supplies}
        assert move | {key: found[key] for key in found if key in move} == move, number
    assert state.actor == OVER
    assert list(state.scores()) == record["final_scores"]
    assert view.by_feature == record["final_by_feature"]
