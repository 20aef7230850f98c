"""Games written as turns, and players that do as they are told."""

import runpy

from parlour_carcassonne import CARCASSONNE, Administrator, Player, TileDrawn
from tests.support.shell import EXAMPLES

ROGUES = {
    path.stem: (path, path.read_text().removeprefix('"""').partition(":")[0])
    for path in sorted((EXAMPLES / "rogues").glob("*.py"))
}
"""Each file of the gallery, with the code that its docstring opens with."""


def game(*turns, players=2, **options):
    """A turn is `KIND X Y ROTATION`, and then a position if it places a follower."""
    state = CARCASSONNE.new(players, **options)
    for turn in turns:
        take(state, turn)
    return state


def take(state, turn):
    kind, x, y, rotation, *position = turn.split()
    events = lay(state, f"{kind} {x} {y} {rotation}")
    return events + state.play(f"follower {position[0]}" if position else "pass")


def lay(state, tile):
    kind, place = tile.split(" ", 1)
    return state.resolve(TileDrawn(state.mover, kind)) + state.play(f"tile {place}")


def example(path):
    """An instance of the player that a file defines, if it defines one."""
    kind = runpy.run_path(str(path)).get(path.stem.title())
    return kind and kind()


class Diarist(Player):
    """Plays by the rules, and writes down all that it is told."""

    def __init__(self):
        self.turns, self.scores, self.tiles, self.followers, self.messages = 0, [], [], [], []

    def take_turn(self, turn):
        self.turns += 1
        turn.place_tile(turn.potential_locations_for_tile()[-1])
        for location in turn.potential_locations_for_followers()[:1]:
            turn.place_follower(*location)

    def score_and_token(self, score, followers):
        self.scores.append((score, followers))

    def placed_tile(self, tile):
        self.tiles.append(tile)

    def placed_follower(self, tile, follower, position):
        self.followers.append(follower)

    def inform(self, message):
        self.messages.append(message)


def acting(take_turn):
    player = Diarist()
    player.take_turn = take_turn
    return player


def run(*players, seed=1, move_time=60, **terms):
    """The final message, and the record."""
    administrator = Administrator(seed=seed, move_time=move_time, **terms)
    for player in players:
        administrator.register(player)
    return administrator.run_game(), administrator.record


def ejections(record):
    return [(ejection.seat, ejection.contract) for ejection in record.ejections]
