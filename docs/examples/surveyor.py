"""An honest Carcassonne player, which keeps a graph of its own from what it is told."""

from parlour_carcassonne import Follower, Graph, Player, Tile, Turn


class Surveyor(Player):
    def __init__(self) -> None:
        self.graph = Graph()
        self.score = 0

    def take_turn(self, turn: Turn) -> None:
        tile = max(turn.potential_locations_for_tile(), key=self.points_completed)
        turn.place_tile(tile)
        self.placed_tile(tile)
        for _, position in turn.potential_locations_for_followers():
            if not position.startswith("field"):
                turn.place_follower(tile, position)
                self.placed_follower(tile, turn.get_follower(), position)
                break

    def points_completed(self, tile: Tile) -> int:
        return sum(region.score() for region in self.graph.insert_tile(tile).complete_regions())

    def placed_tile(self, tile: Tile) -> None:
        for region in self.graph.complete_regions():
            region.remove_followers()
        self.graph = self.graph.insert_tile(tile)

    def placed_follower(self, tile: Tile, follower: Follower, position: str) -> None:
        self.graph = self.graph.place_follower(tile, position, follower)

    def score_and_token(self, score: int, followers: int) -> None:
        self.score += score
