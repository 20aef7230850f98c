import pytest

from parlour_carcassonne import Follower, Graph, Tile, Violation

CAP = Tile("E", 0, -1, 180)


def violation(call, *arguments):
    with pytest.raises(Violation) as raised:
        call(*arguments)
    return raised.value.code


def test_a_placement_gives_a_new_graph_and_leaves_the_old_one_intact():
    start = Graph()
    laid = start.insert_tile(CAP)
    claimed = laid.place_follower(CAP, "city:S", Follower.RED)
    assert CAP in laid
    assert CAP not in start
    assert CAP in start.potential_locations_for_tile("E")
    assert laid.potential_locations_for_followers() == [(CAP, "city:S"), (CAP, "field:NNW")]
    assert claimed.potential_locations_for_followers() == []
    assert [region.followers() for region in laid.complete_regions()] == [[]]


def test_a_completed_region_has_a_score_and_gives_up_the_followers_of_its_own_graph():
    graph = Graph().insert_tile(CAP).place_follower(CAP, "city:S", Follower.BLUE)
    other = graph.copy()
    [city] = graph.complete_regions()
    assert (city.feature, city.score(), city.followers()) == ("city", 4, [(Follower.BLUE, 1)])
    assert city.remove_followers() is city
    assert graph.complete_regions()[0].followers() == []
    assert other.complete_regions()[0].followers() == [(Follower.BLUE, 1)]
    assert graph.insert_tile(Tile("U", 1, 0, 0)).complete_regions() == []


def test_regions_are_equal_when_they_cover_the_same_segments():
    [city] = Graph().insert_tile(CAP).complete_regions()
    [later] = Graph().insert_tile(Tile("U", 1, 0, 0)).insert_tile(CAP).complete_regions()
    ends = Graph().insert_tile(Tile("A", 1, 0, 90)).insert_tile(Tile("A", -1, 0, 270))
    assert city.equal(later)
    assert len({city, later, *ends.complete_regions()}) == 2


def test_tiles_are_equal_by_kind_square_and_rotation():
    assert CAP.equal(Tile("E", 0, -1, 180))
    assert not CAP.equal(Tile("E", 0, -1, 0))


@pytest.mark.parametrize(
    "tile",
    [
        *(None, "E", Tile("E", 0, -1, 0), Tile("E", 0, -1, 181), Tile("E", 256, -2, 180)),
        *(Tile("e", 0, -1, 180), Tile(["E"], 0, -1, 180), Tile("E", "0", -1, 180)),
    ],
)
def test_whatever_is_not_a_listed_tile_is_the_callers_fault(tile):
    assert violation(Graph().insert_tile, tile) == "graph-tile-not-placeable"


@pytest.mark.parametrize(
    "arguments",
    [(CAP, "city:N", Follower.RED), (CAP, [], Follower.RED), (CAP, "city:S", 0), (0, "city:S", 0)],
)
def test_whatever_is_not_a_listed_follower_location_is_the_callers_fault(arguments):
    place = Graph().insert_tile(CAP).place_follower
    assert violation(place, *arguments) == "graph-follower-not-placeable"
