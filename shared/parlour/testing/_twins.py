"""Twins: games that have had the same moves, but other outcomes of chance."""

from collections.abc import Iterator
from random import Random
from typing import Any, Final

import msgspec

from parlour.errors import IllegalMove
from parlour.events import Event, Moved
from parlour.game import CHANCE, State
from parlour.testing._trial import Trial, apply, position, random_step

MAX_FEW_TWINS: Final = 60
REPEATS_BEFORE_ALL_ARE_SEEN: Final = 30
LOOKAHEAD_STEPS: Final = 40


def redrawn(trial: Trial, steps: list[Event], only: int | None = None) -> list[Event] | None:
    """Draw every outcome of chance again, or the one at `only`. Return None if that is illegal."""
    state, twin = trial.start(), []
    for index, step in enumerate(steps):
        if state.actor != (step.seat if isinstance(step, Moved) else CHANCE):
            return None
        is_redrawn = state.actor == CHANCE and only in (None, index)
        twin.append(random_step(state, trial.rng) if is_redrawn else step)
        try:
            apply(state, twin[-1])
        except IllegalMove:
            return None
    return twin


def swapped(trial: Trial, steps: list[Event], index: int) -> list[Event] | None:
    """The steps with two values, such as cards, exchanged between the lists of one outcome."""
    outcome = msgspec.json.decode(msgspec.json.encode(steps[index]))
    slots = list(_slots(outcome))
    if len(slots) < 2:
        return None
    (one, i), (other, j) = trial.rng.sample(slots, 2)
    if one is other and len({id(holder) for holder, _ in slots}) > 1:
        return None
    one[i], other[j] = other[j], one[i]
    try:
        return [*steps[:index], *trial.game.read_events([outcome]), *steps[index + 1 :]]
    except msgspec.ValidationError:
        return None


def _slots(value: Any) -> Iterator[tuple[list[Any], int]]:
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(item, dict | list):
            yield from _slots(item)
        elif isinstance(value, list) and item is not None:
            yield value, key


def all_twins(trial: Trial, steps: list[Event]) -> list[list[Event]] | None:
    """Return every twin, or None if there are many. They are drawn until each has come up often."""
    counts: dict[bytes, int] = {}
    twins: list[list[Event]] = []
    for _ in range(4 * MAX_FEW_TWINS * REPEATS_BEFORE_ALL_ARE_SEEN):
        twin = redrawn(trial, steps)
        key = msgspec.json.encode(twin)
        counts[key] = counts.get(key, 0) + 1
        if twin is None:
            if counts[key] > 200 and not twins:
                return None
            continue
        if counts[key] == 1:
            twins.append(twin)
        if len(twins) > MAX_FEW_TWINS:
            return None
        if min(counts.values()) >= REPEATS_BEFORE_ALL_ARE_SEEN:
            return twins
    return None


def behaviour(state: State, playouts: int = 6) -> bytes:
    """Record how a state answers some fixed random moves. Equal states give equal records."""
    answers: list[object] = []
    for seed in range(playouts):
        copy, rng = state.copy(), Random(seed)
        for _ in range(LOOKAHEAD_STEPS):
            answers.append(position(copy))
            if copy.actor < 0:
                break
            answers.append(apply(copy, random_step(copy, rng)))
    return msgspec.json.encode(answers)
