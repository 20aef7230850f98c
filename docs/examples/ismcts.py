"""Information set Monte Carlo tree search, for any game with a kernel."""

from collections import Counter
from math import log, sqrt

from parlour import OVER, envs


def best_action(root, rng, iterations, exploration):
    visits, offers, totals = Counter(), Counter(), Counter()

    def promise(edge):
        return totals[edge] / visits[edge] + exploration * sqrt(log(offers[edge]) / visits[edge])

    for _ in range(iterations):
        state, path, untried = root.copy(), [], []
        state.redeal(root.actor, rng.getrandbits(64))
        while state.actor != OVER and not untried:
            key = state.key(state.actor)
            offers.update(edges := [(key, action) for action in state.legal()])
            untried = [edge for edge in edges if not visits[edge]]
            edge = rng.choice(untried) if untried else max(edges, key=promise)
            path.append((edge, state.actor))
            state.step(edge[1])
        returns = state.playouts(4, rng.getrandbits(64))
        for edge, seat in path:
            visits[edge] += 1
            totals[edge] += returns[seat]
    key = root.key(root.actor)
    return max(root.legal(), key=lambda action: visits[key, action])


def play(turn, iterations=500, exploration=15):
    state, actions, move = envs.state_of(turn), [], None
    while move is None:
        actions.append(best_action(state, turn.rng, iterations, exploration))
        state.step(actions[-1])
        move = envs.decode(turn, *actions)
    return move
