"""Advice from a game's `search`: a hint for a turn, and the costliest moves of a finished game."""

from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from math import isfinite
from random import Random
from typing import Any, Final, Literal, NamedTuple, TypeAlias

import msgspec

from parlour._house.bots import searcher
from parlour._protocol.view_builder import ViewBuilder
from parlour.errors import ErrorCode, IllegalMove, ParlourError
from parlour.events import Moved
from parlour.kernel._appraisal import Estimate, Searcher
from parlour.messages.games import Setup, YourTurn
from parlour.record import Record
from parlour.registry import find_game
from parlour.turn import Turn

TOP: Final = 5
GLANCE: Final = 4
"""A review first gives every move its budget divided by this."""
STUDY: Final = 2
"""A hint, and a review's second look at a move, get the budget multiplied by this."""
SUSPECTS: Final = 2
"""For each mistake that a review is to list, this many moves get a second look."""
CHOICES_FOR_A_THREAD: Final = 8
LIKELY_ERRORS: Final = 2
CLEAR_ERRORS: Final = 4

Certainty: TypeAlias = Literal["clear", "likely", "unsure"]


class Gap(msgspec.Struct, frozen=True):
    """By how much one move is better than another, in the game's points."""

    points: float
    margin: float
    """Two standard errors."""
    certainty: Certainty


class Hint(msgspec.Struct, frozen=True):
    move: str
    lead: Gap | None
    """The move's lead over the next best, if any other move was judged."""


class Mistake(msgspec.Struct, frozen=True):
    event: int
    """The move's place among the record's events, from 0."""
    move: str
    better: str
    loss: Gap
    table: str
    """The table as the seat saw it, in plain text."""


class Review(msgspec.Struct, frozen=True):
    seat: int
    judged: int
    """The number of the seat's own choices that have an estimate."""
    unjudged: int
    """The number of choices with no estimate, as when the record hides the seat's cards."""
    is_whole: bool
    """False if the review stopped early at `max_choices`."""
    mistakes: list[Mistake]
    """The mistakes, the costliest first."""


class _Choice(NamedTuple):
    event: int
    move: str
    turn: Turn[Any]


def hint(turn: Turn[Any]) -> Hint:
    search = coach_of(turn.game)
    best, *others = search.appraise(turn, STUDY * search.budget, turn.default)
    rival = max(filter(_is_judged, others), key=lambda other: other.value, default=None)
    return Hint(best.move, rival and _gap(best, rival))


def review(
    record: Record,
    seat: int,
    *,
    top: int = TOP,
    budget: int | None = None,
    max_choices: int | None = None,
    progress: Callable[[int], None] = lambda _: None,
    threads: int = 1,
) -> Review:
    """Find a seat's costliest moves. The same record always gives the same review.

    The worst of many estimates are partly bad luck, so they are made again with other random
    numbers. `progress` is called with the number of each event that is reached.
    """
    search = coach_of(record.game)
    budget = budget or search.budget
    choices, losses, seen = _choices(record, seat, luck=0), dict[int, float](), 0
    glance = partial(_judge, search, budget=max(1, budget // GLANCE))
    for found in _in_threads(glance, islice(choices, max_choices), threads):
        seen += 1
        if found:
            progress(found.event)
            losses[found.event] = found.loss.points
    costliest = sorted(filter(losses.get, losses), key=lambda event: -losses[event])
    suspects = costliest[: SUSPECTS * top]
    again = islice(_choices(record, seat, luck=1, only=suspects), len(suspects))
    studied = _in_threads(partial(_judge, search, budget=STUDY * budget), again, threads)
    judged = (mistake for mistake in studied if mistake and isfinite(mistake.loss.margin))
    mistakes = [mistake for mistake in judged if mistake.loss.points > 0]
    mistakes.sort(key=lambda mistake: -mistake.loss.points)
    is_whole = next(choices, None) is None
    return Review(seat, len(losses), seen - len(losses), is_whole, mistakes[:top])


def coach_of(game: str) -> Searcher:
    if search := searcher(find_game(game)):
        search.require_kernels()
        return search
    message = f"{game} has no coach, since no house bot of its can value a move"
    raise ParlourError(ErrorCode.UNKNOWN_BOT, message)


def _in_threads(
    judge: Callable[[_Choice], Mistake | None], choices: Iterator[_Choice], threads: int
) -> Iterator[Mistake | None]:
    """A kernel's search releases the GIL. Few choices are taken at once, since each has a view."""
    with ThreadPoolExecutor(threads) as pool:
        while some := list(islice(choices, CHOICES_FOR_A_THREAD * threads)):
            yield from pool.map(judge, some)


def _choices(
    record: Record, seat: int, luck: int, only: Collection[int] | None = None
) -> Iterator[_Choice]:
    """Yield the moves that the player chose, or with `only` those that are these events."""
    game = find_game(record.game)
    setup = Setup(game.name, game.public_options(record.options), record.players, None, False)
    builder, moves = ViewBuilder(setup, seat), -1
    not_its_own = {*(record.timed_out or []), *(record.by_substitute or [])}
    for number, event in enumerate(game.read_events(msgspec.to_builtins(record.events))):
        moves += isinstance(event, Moved)
        is_wanted = moves not in not_its_own and (only is None or number in only)
        if isinstance(event, Moved) and event.seat == seat and is_wanted:
            turn = rebuilt_turn(builder.copy(), game.name, seat, seed=2 * number + luck)
            if len(turn.legal) > 1 or not turn.moves:
                yield _Choice(number, event.move, turn)
        builder.view.see(game.conceal(event, seat))


def rebuilt_turn(builder: ViewBuilder, game: str, seat: int, seed: int) -> Turn[Any]:
    """Rebuild the turn. Legal moves depend only on the mover's cards, so the rest are guessed."""
    state = builder.view.imagine(Random(0))
    asked = YourTurn(
        game_id="",
        game=game,
        seat=seat,
        first=0,
        events=[],
        turn=0,
        prompt=state.prompt(),
        legal=state.legal(),
        default=state.default_move(),
        time_left=0,
        seed=seed,
        answer_to="",
    )
    return Turn(asked, builder)


def _judge(search: Searcher, choice: _Choice, budget: int) -> Mistake | None:
    """Compare a move with the best one. The loss is 0 if it was the best."""
    event, move, turn = choice
    # Another seat's copy of a poker record lacks these cards, and a history may fold illegally.
    if not getattr(turn.view, "hand", True) or not _is_legal(turn, move):
        return None
    estimates = search.appraise(turn, budget, move)
    made = next(estimate for estimate in estimates if estimate.move == move)
    if not _is_judged(made) and made.value == estimates[0].value:  # a rule chose, with no estimate
        return None
    return Mistake(event, move, estimates[0].move, _gap(estimates[0], made), turn.view.render())


def _is_legal(turn: Turn[Any], move: str) -> bool:
    try:
        turn.view.imagine(Random(0)).check(move)
    except IllegalMove:
        return False
    return True


def _is_judged(estimate: Estimate) -> bool:
    return isfinite(estimate.error)


def _gap(best: Estimate, other: Estimate) -> Gap:
    points = round(max(0, best.value - other.value), 1)
    margin = round(LIKELY_ERRORS * other.error, 1)
    if points <= margin:  # both are rounded, so that the word agrees with the figures beside it
        return Gap(points, margin, "unsure")
    return Gap(points, margin, "clear" if points > CLEAR_ERRORS * other.error else "likely")
