"""Changing cards that a seat cannot see leaves every byte sent to that seat unchanged."""

from dataclasses import replace
from random import Random

import msgspec
import pytest

from parlour import CHANCE, OVER, IllegalMove, Moved, find_game, random_move
from parlour._referee.journal import Attendee, Seating
from parlour._referee.referee import Referee
from parlour.luck import luck_from
from parlour.testing import cases_of
from tests.support.games.playing import every_table
from tests.support.tables import NAMES, answer, finish, game_spec

HORIZON = 250
"""Steps from the start of a game within which twins are made."""


class Stacked:
    """A state whose chance follows a script."""

    def __init__(self, state, outcomes):
        self._state, self._outcomes = state, iter(outcomes)

    def draw(self, luck):
        return next(self._outcomes, None) or self._state.draw(luck)

    def __getattr__(self, name):
        return getattr(self._state, name)


def random_steps(game, players, options, rng):
    """The steps of a game, and the lengths at which a seat is to move."""
    state, steps, pauses = game.new(players, **options), [], []
    while state.actor != OVER and len(steps) < HORIZON:
        if state.actor == CHANCE:
            steps.append(state.resolve(state.draw(lambda _: rng))[0])
        else:
            pauses.append(len(steps))
            steps.append(state.play(random_move(state.legal(), rng))[0])
    return steps, pauses


def is_legal(state, steps):
    try:
        for step in steps:
            state.play(step.move) if isinstance(step, Moved) else state.resolve(step)
    except IllegalMove:
        return False
    return True


def bytes_sent(game, players, options, steps, viewer):
    """All that the viewer gets, following live with views, up to an ejection and a sync."""
    names = [*NAMES[:players], "spectator"]
    name = names[-1 if viewer is None else viewer]
    *seats, spectator = [Attendee(it, live=it == name, views=it == name) for it in names]
    referee = Referee(game_spec(game.name, players, options, Seating(seats, [spectator])))
    outcomes = [step for step in steps if not isinstance(step, Moved)]
    referee.match.game = game
    referee.match.state = Stacked(referee.match.state, outcomes)
    referee.resume()
    for step in steps:
        if isinstance(step, Moved):
            answer(referee, step.move)
    referee.sync(name, 0, 0)
    referee.breach(names[0], referee.match.turn, "crash", "", 0)
    return [msgspec.json.encode(message) for to, message in referee.take_messages() if to == name]


def compare_twins(game, players, options):
    for viewer in [*range(players), None]:
        rng, compared = Random(str(viewer)), 0
        for _ in range(400):
            steps, pauses = random_steps(game, players, options, rng)
            steps = steps[: rng.choice(pauses)]
            twin = cases_of(game).twin(steps, viewer, rng)
            if twin and twin != steps and is_legal(game.new(players, **options), twin):
                sent = bytes_sent(game, players, options, steps, viewer)
                assert sent
                assert sent == bytes_sent(game, players, options, twin, viewer), "a leak"
                compared += 1
                if compared == 8:
                    break
        assert compared == 8, "too few twins are legal"


def bytes_sent_before(game, players, options, draws, future):
    """All that anybody is sent before chance's number `draws`, from which `future` decides."""
    names = [*NAMES[:players], "spectator"]
    *seats, spectator = [Attendee(name, live=True, views=True) for name in names]
    referee = Referee(game_spec(game.name, players, options, Seating(seats, [spectator])))
    past, later, sent = luck_from("past"), luck_from(future), []
    referee._luck = lambda number: (past if number < draws else later)(number)
    referee.resume()
    while sum(isinstance(it, game.events[0]) for it in referee.match.events) <= draws:
        sent += [msgspec.json.encode(outgoing) for outgoing in referee.take_messages()]
        answer(referee)
    return sent, finish(referee).events


def compare_futures(game, players, options):
    for draws in (1, 10, 40):
        sent, events = bytes_sent_before(game, players, options, draws, "one")
        twin_sent, twin_events = bytes_sent_before(game, players, options, draws, "another")
        assert sent
        assert events != twin_events
        assert sent == twin_sent, "a leak"


@every_table
def test_hidden_cards_change_no_byte_that_a_seat_or_spectator_is_sent(game, players, options):
    (compare_twins if cases_of(game).twin else compare_futures)(game, players, options)


def test_the_comparison_catches_a_game_that_conceals_nothing():
    leaky = replace(find_game("dominoes"), conceal=lambda event, _: event)
    with pytest.raises(AssertionError, match="a leak"):
        compare_twins(leaky, 4, {})
