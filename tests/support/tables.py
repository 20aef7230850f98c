"""Referees for tests, with no shell around them."""

from datetime import UTC, datetime

from parlour._referee.journal import Attendee, GameSpec, Seating
from parlour._referee.referee import Referee

NAMES = ["ann", "bob", "cat", "dan", "eve", "fay", "gus", "hal", "ida"]


def game_spec(game="dominoes", players=4, options=None, seating=None, secret="secret", **terms):
    return GameSpec(
        id="game",
        game=game,
        options=options or {},
        seating=seating or Seating([Attendee(name) for name in NAMES[:players]]),
        secret=secret,
        started=datetime(2030, 1, 1, tzinfo=UTC),
        **terms,
    )


def begin(*arguments, **terms):
    """A referee whose first turn opened at time 0."""
    referee = Referee(game_spec(*arguments, **terms))
    referee.resume()
    referee.clock.start(0)
    return referee


def answer(referee, move=None, now=0):
    """The actor plays `move`, or the default, and the next turn opens at once."""
    match = referee.match
    move = match.state.default_move() if move is None else move
    referee.play(match.mover(match.state.actor), match.turn, move, now)
    referee.clock.start(now)


def finish(referee):
    while referee.record is None:
        answer(referee)
    return referee.record
