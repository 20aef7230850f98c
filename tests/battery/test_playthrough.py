"""A recorded game with every seat's view. With RECORD=1 in the environment, it is rewritten."""

import os
from pathlib import Path
from random import Random

import msgspec

from parlour import CHANCE, OVER, random_move
from parlour.luck import luck_from
from parlour.testing import cases_of
from tests.support.games.playing import every_game

EVENTS = 130
"""How much of a long game is written out."""
VIEWS_EVERY = 30


def playthrough(game, players, options):
    state, rng, count = game.new(players, **options), Random(0), 0
    views = [
        game.observe(players, game.read_options(options), it) for it in [*range(players), None]
    ]
    while state.actor != OVER:
        if state.actor == CHANCE:
            events = state.resolve(state.draw(luck_from("playthrough")))
        else:
            if count < EVENTS:
                legal = msgspec.json.encode(state.legal()).decode()
                yield f"seat {state.actor} is asked for {state.prompt()}: {legal}"
            events = state.play(random_move(state.legal(), rng))
        for event in events:
            for view in views:
                view.see(game.conceal(event, view.seat))
            if count < EVENTS:
                told = views[-1].narrate(game.conceal(event, None))
                yield f"{msgspec.json.encode(event).decode()}  {told}"
            if count < EVENTS and count % VIEWS_EVERY == 0:
                for view in views:
                    yield "--- a spectator" if view.seat is None else f"--- seat {view.seat}"
                    yield view.render()
            count += 1
    yield f"after {count} events, the scores are {list(state.scores())}"


@every_game
def test_the_recorded_playthrough_is_unchanged(game):
    path = Path(__file__).with_name("playthroughs") / f"{game.name}.txt"
    text = "\n".join(playthrough(game, *cases_of(game).tables[0])) + "\n"
    if os.environ.get("RECORD"):
        path.write_text(text, encoding="utf-8")
    assert text == path.read_text(encoding="utf-8")
