"""A game on its Python rules and on its kernel at once, compared at every step."""

from random import Random

import numpy as np

from parlour import CHANCE, OVER, Moved
from parlour.envs._python_state import PythonState
from parlour.envs._task import Task
from parlour_tarot import DECK, Dealt
from parlour_tarot.rules.cards import NUMBER, sort_cards


def observation(state, encoding, seat):
    """It starts as NaN, so that a number which is never written shows."""
    out = np.full(encoding.size, np.nan, np.float32)
    state.observe(seat, out)
    return out


def assert_same(encoding, ours, theirs, seat):
    """Two states, of either kind, have the same actor, scores, actions and observation."""
    assert (ours.actor, list(ours.scores())) == (theirs.actor, list(theirs.scores()))
    if seat == ours.actor:
        assert ours.legal() == theirs.legal()
    one, other = observation(ours, encoding, seat), observation(theirs, encoding, seat)
    if one.tobytes() != other.tobytes():
        one, other = encoding.split(one), encoding.split(other)
        faults = {
            it: (one[it], other[it]) for it in one if one[it].tobytes() != other[it].tobytes()
        }
        raise AssertionError(f"seat {seat} observes these differently: {faults}")


class Pair:
    def __init__(self, name, players=None, **options):
        self.task = Task.read(name, players, options)
        self.encoding = self.task.encoding
        self.python, self.kernel = PythonState(self.task), self.encoding.start()

    def compare(self, seat):
        assert_same(self.encoding, self.python, self.kernel, seat)

    def follow(self, event):
        """Apply an outcome of chance or a whole move, and compare what every seat then has."""
        state = self.python.state
        events = state.play(event.move) if isinstance(event, Moved) else state.resolve(event)
        self.python.events += events
        self.encoding.follow(self.kernel, events[0])
        for seat in range(self.task.players):
            self.compare(seat)

    def play(self, rng):
        """Play to the end, and yield before each action whether it is the first of a move."""
        python, self.moves, is_whole = self.python, 0, True
        policy, draw = POLICIES.get(self.task.game.name, uniform), dealer(self.task, rng)
        while python.actor != OVER:
            if python.actor == CHANCE:
                assert self.kernel.actor == CHANCE
                outcome = draw(python.state)
                python.events += python.state.resolve(outcome)
                self.encoding.follow(self.kernel, outcome)
                continue
            self.compare(python.actor)
            if rng.random() < 0.1:
                self.compare(rng.randrange(self.task.players))
            yield is_whole
            action = policy(self.encoding.actions, self.kernel.legal(), rng)
            is_whole = python.step(action)
            assert self.kernel.step(action) == is_whole
            self.moves += is_whole
        self.compare(0)


def uniform(names, legal, rng):
    return rng.choice(legal)


def mostly(*favourites):
    def policy(names, legal, rng):
        favoured = [action for action in legal if names[action] in favourites]
        return rng.choice(favoured if favoured and rng.random() < 0.7 else legal)

    return policy


POLICIES = {
    "tarot": mostly("pass", "prise", "no-slam", "call JH"),
    "holdem": mostly("check", "call", "raise 0 pot"),
    "omaha": mostly("check", "call", "raise 0 pot"),
}
"""Uniform choice would seldom reach a discard, a deal that all pass, a low call or a river."""


def dealer(task, rng):
    """Half of Tarot's games get hardly shuffled packs, for slams and handfuls."""

    def shuffled(state):
        return state.draw(lambda _: rng)

    def stacked(state):
        if state.shuffles == 0 and state.presets.packets:
            return shuffled(state)
        noise = rng.choice([1, 5, 20])
        deck = sorted(DECK, key=lambda card: rng.gauss(-NUMBER[card], noise))
        size, dog_size = state.variant.hand_size, state.variant.dog_size
        at = rng.choice([size, rng.randrange(len(DECK) - dog_size)])
        dog, deck = deck[at : at + dog_size], deck[:at] + deck[at + dog_size :]
        hands = [sort_cards(deck[start : start + size]) for start in range(0, len(deck), size)]
        rng.shuffle(hands)
        return Dealt(state.next_dealer, tuple(hands), sort_cards(dog))

    return stacked if task.game.name == "tarot" and rng.random() < 0.5 else shuffled


def random_pair(name, seed):
    """A table with every option drawn at random, and the generator that drew them."""
    rng = Random(f"{name} {seed}")
    players, options = TABLES[name](rng)
    return Pair(name, players, **options), rng


PICTURES_TO_SEAT_0 = """
    CH QH KH CC QC KC CD QD KD CS QS KS 2T 3T 4T
    1H 2H 3H 4H 5H 6H 7H 8H 9H 10H 1T 5T 6T 7T 8T
    1C 2C 3C 4C 5C 6C 7C 8C 9C 10C JC 9T 10T 11T 12T
    1D 2D 3D 4D 5D 6D 7D 8D 9D 10D JD 13T 14T 15T 16T
    1S 2S 3S 4S 5S 6S 7S 8S 9S 10S JS 17T 18T 19T EXC
    JH 20T 21T
"""
"""A deal for five, in which that seat may call a card of any of the four ranks."""


def tarot_table(rng):
    players = rng.randint(3, 5)
    options = {name: rng.random() < 0.5 for name in ("redeal", "lead_called_suit")}
    options |= {"deals": rng.choice([1, 1, 1, 2]), "with_call": rng.random() < 0.8}
    options["split"] = rng.choice(["federation", "equal"])
    if rng.random() < 0.2:
        options["taker"] = rng.randrange(players)
    if rng.random() < 0.2 and players == 5 and options["with_call"]:
        options["call"] = rng.choice(["KH", "KC", "KD", "KS"])
    if rng.random() < 0.1:
        dog = 3 if players == 5 else 6
        owners = [players] * dog + [card % players for card in range(78 - dog)]
        options["deal"] = rng.sample(owners[:56], 56) + owners[56:]
    elif rng.random() < 0.2 and players == 5:
        options |= {"deal": PICTURES_TO_SEAT_0, "taker": 0}
    return players, options


def holdem_table(rng):
    players, big_blind = rng.randint(2, 9), rng.choice([2, 3, 10, 10**6])
    deepest = big_blind * rng.choice([2, 10, 100])
    stacks = [rng.randint(1, deepest) for _ in range(players)]
    return players, {
        "hands": rng.choice([1, 1, 1, 2, 5]),
        "stack": rng.choice([stacks, deepest]),
        "small_blind": rng.randint(1, big_blind - 1),
        "big_blind": big_blind,
        rng.choice(["ante", "big_blind_ante"]): rng.choice([0, 1, big_blind]),
        "carry": rng.random() < 0.5,
        "raise_sizes": sorted(rng.sample([0, 0.1, 0.333, 0.5, 1, 2.5, 100], rng.randint(0, 5))),
    }


TABLES = {
    "carcassonne": lambda rng: (rng.randint(2, 5), {"farmers": rng.random() < 0.7}),
    "dominoes": lambda rng: (4, {"deals": rng.choice([1, 1, 1, 2]), "ace_run": rng.random() < 0.5}),
    "guillotine": lambda rng: (4, {"ace_run": rng.random() < 0.5}),
    "holdem": holdem_table,
    "omaha": holdem_table,
    "tarot": tarot_table,
}
