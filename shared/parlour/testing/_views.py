"""Checks of a game's `View` and `conceal`."""

from itertools import islice
from random import Random
from typing import Any, Final

import msgspec
from msgspec import inspect

from parlour.events import Event, Moved
from parlour.game import State, View
from parlour.testing._trial import Failed, Trial, position, require
from parlour.testing._twins import all_twins, behaviour, redrawn, swapped

HORIZON_STEPS: Final = 250
"""Twins are made only from this many steps at the start of a game."""
EARLY_STEPS: Final = 6
TWIN_ATTEMPTS: Final = 4
CONFIRMING_SAMPLES: Final = 200

_LEAK: Final = (
    "{who} is sent something that its `imagine` takes for unknown: either `conceal` leaks hidden "
    "cards, or `imagine` disagrees with the view"
)


def check_views(trial: Trial) -> None:
    """Each view follows the events, can be sent as JSON, and has a text for the terminal."""
    views = [trial.observe(viewer) for viewer in trial.viewers]
    for _, events in islice(trial.play(trial.start()), HORIZON_STEPS):
        trial.steps += len(views)
        for view in views:
            sent = msgspec.json.decode(msgspec.json.encode(trial.seen(events, view.seat)))
            for event in trial.game.read_events(sent):
                view.see(event)
                require(isinstance(view.narrate(event), str), "`narrate` does not return text")
        view = trial.rng.choice(views)
        require(isinstance(view.render(), str), "`render` does not return text")
        msgspec.json.encode(view)


def check_imagine(trial: Trial) -> None:
    """A state that the actor imagines agrees with its view, and can be played to the end."""
    state, views = trial.start(), [trial.observe(seat) for seat in range(trial.players)]
    for _, events in trial.play(state):
        for view in views:
            for event in trial.seen(events, view.seat):
                view.see(event)
        if state.actor >= 0:
            imagined = views[state.actor].imagine(trial.rng)
            require(
                position(imagined) == position(state),
                f"`imagine` disagrees with the view of seat {state.actor}: it gives the actor, "
                f"scores, prompt and moves {position(imagined)}, not {position(state)}",
            )
            if trial.rng.random() < 0.05:
                for _ in trial.play(imagined):
                    trial.steps -= 1


def check_possible_deals(trial: Trial) -> None:
    """Where there are few deals, each imagined state is one that the seat cannot rule out."""
    steps = _opening(trial, EARLY_STEPS)
    trial.steps += 100  # listing the twins is what takes the time
    if not steps or not (twins := all_twins(trial, steps)):
        return
    games = [game for game in map(trial.replay, [steps, *twins]) if game]
    state, events = games[0]
    seat, seen = state.actor, trial.seen(events, state.actor)
    possible = {behaviour(other) for other, happened in games if trial.seen(happened, seat) == seen}
    view = trial.observe(seat, events)
    for _ in range(10):
        require(behaviour(view.imagine(trial.rng)) in possible, _LEAK.format(who=f"seat {seat}"))


def check_secrecy(trial: Trial) -> None:
    """Changing cards that a seat cannot see changes nothing that it is sent."""
    steps = _opening(trial, trial.rng.choice((EARLY_STEPS, HORIZON_STEPS)))
    chances = [index for index, step in enumerate(steps) if not isinstance(step, Moved)]
    if not chances:
        return
    _require_something_hidden(trial, [steps[index] for index in chances])
    for viewer in trial.viewers:
        for _ in range(TWIN_ATTEMPTS):
            if trial.cases.twin and (twin := trial.cases.twin(steps, viewer, trial.rng)):
                _compare(trial, steps, twin, viewer, is_hidden=True)
            index = trial.rng.choice(chances[-2:])
            if twin := trial.rng.choice((redrawn, swapped))(trial, steps, index):
                _compare(trial, steps, twin, viewer, is_hidden=False)


def _opening(trial: Trial, most: int) -> list[Event]:
    """The first steps of a random game, up to some seat's turn."""
    state, steps, pauses = trial.start(), [], []
    for step, _ in islice(trial.play(state), most):
        steps.append(step)
        if state.actor >= 0:
            pauses.append(len(steps))
    return steps[: trial.rng.choice(pauses)] if pauses else []


def _compare(
    trial: Trial, steps: list[Event], twin: list[Event], viewer: int | None, *, is_hidden: bool
) -> None:
    """Compare two games. `is_hidden` means that the viewer must not see any difference."""
    if twin == steps or (theirs := _looked_at(trial, twin, viewer)) is None:
        return
    ours = _looked_at(trial, steps, viewer)
    assert ours is not None
    who = "a spectator" if viewer is None else f"seat {viewer}"
    if is_hidden or ours.events == theirs.events:
        same = (ours.events, ours.shown) == (theirs.events, theirs.shown)
        require(same, f"what {who} is sent, or who is asked, depends on hidden cards")
    elif viewer == ours.state.actor and _imagine_alike(ours.view, theirs.view):
        require(behaviour(ours.state) == behaviour(theirs.state), _LEAK.format(who=who))


class _Sight(msgspec.Struct):
    state: State
    view: View
    events: list[Event]
    shown: object


def _looked_at(trial: Trial, steps: list[Event], viewer: int | None) -> _Sight | None:
    if (game := trial.replay(steps)) is None:
        return None
    state, events = game
    view = trial.observe(viewer, events)
    asked = (*position(state)[2:], state.default_move()) if state.actor == viewer else None
    shown = msgspec.json.encode(view), view.render(), state.actor, asked
    return _Sight(state, view, trial.seen(events, viewer), shown)


def _imagine_alike(one: View, other: View) -> bool:
    """Whether both imagine the same states from the same luck, and not always the same one."""
    found = set()
    for seed in range(CONFIRMING_SAMPLES):
        found.add(imagined := behaviour(one.imagine(Random(seed)), 2))
        never_varies = seed == 10 and len(found) == 1
        if imagined != behaviour(other.imagine(Random(seed)), 2) or never_varies:
            return False
    return True


def _require_something_hidden(trial: Trial, outcomes: list[Event]) -> None:
    """Fail if an outcome's lists could hold null but `conceal` never hides anything."""
    seats = range(trial.players)
    if trial.cases.hides_nothing or any(trial.seen(outcomes, seat) != outcomes for seat in seats):
        return
    for outcome in outcomes:
        could_hide = _lists_allow_null(inspect.type_info(type(outcome)))
        if could_hide and b"null" not in msgspec.json.encode(outcome):
            raise Failed(
                f"every seat's view depends on hidden cards: `conceal` hides no part of "
                f"{type(outcome).__name__}. If that is meant, add `Cases(hides_nothing=True)`"
            )


def _lists_allow_null(kind: Any, in_list: bool = False) -> bool:
    match kind:
        case inspect.StructType() if not in_list:
            return any(_lists_allow_null(field.type) for field in kind.fields)
        case inspect.UnionType():
            return any(_lists_allow_null(each, in_list) for each in kind.types)
        case inspect.CollectionType():
            return _lists_allow_null(kind.item_type, True)
        case inspect.TupleType():
            return any(_lists_allow_null(each, True) for each in kind.item_types)
    return in_list and isinstance(kind, inspect.NoneType)
