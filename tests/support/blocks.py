"""Blocks of one-hand games of Dominoes, for `play_block`."""

from parlour._referee.journal import Attendee, Seating
from tests.support.tables import game_spec


def block(count, opponent="heuristic", **terms):
    games = []
    for number in range(count):
        seats = [Attendee(f"parlour.{opponent}")] * 4
        seats[number % 4] = Attendee("bot")
        spec = game_spec("dominoes", 4, {"deals": 1}, Seating(seats), str(number), **terms)
        games.append((spec, number % 4))
    return games


def faults(played):
    return [game.record.ejections[0].contract if game.record.ejections else None for game in played]


def moves(played):
    return [game.record.events for game in played]
