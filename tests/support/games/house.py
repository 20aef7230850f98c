"""Games between bots that are plain functions, with no referee."""

from random import Random
from types import SimpleNamespace

from parlour import CHANCE, OVER, random_move
from parlour.luck import luck_from


def turn_of(state, view, seed, options=None):
    legal, rng = state.legal(), Random(seed)
    return SimpleNamespace(
        view=view,
        seat=state.actor,
        players=len(state.scores()),
        options=options,
        legal=legal,
        moves=[move for move in legal if isinstance(move, str)],
        default=state.default_move(),
        rng=rng,
        random_move=lambda: random_move(legal, rng),
    )


def played(game, bots, seed, **options):
    """Each move with the state and the mover's view before it, which then change in place."""
    players, settings = len(bots), game.read_options(options)
    state, luck, rng = game.start(players, settings), luck_from(str(seed)), Random(seed)
    views = [game.observe(players, settings, seat) for seat in range(players)]
    while (seat := state.actor) != OVER:
        if seat == CHANCE:
            events = state.resolve(state.draw(luck))
        else:
            move = bots[seat](turn_of(state, views[seat], rng.random(), settings))
            yield state, views[seat], move
            events = state.play(move)
        for view in views:
            for event in events:
                view.see(game.conceal(event, view.seat))


def scores_of(game, bots, seed, **options):
    states = [state for state, _, _ in played(game, bots, seed, **options)]
    return states[-1].scores()
