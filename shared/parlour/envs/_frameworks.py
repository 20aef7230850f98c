"""The environments for PettingZoo and Gymnasium, each imported only when it is asked for."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from parlour.envs._games import Games
from parlour.envs._plan import Opponents, Plan, read_opponents
from parlour.envs._task import Task, whole_number
from parlour.errors import ErrorCode, ParlourError


def aec(
    game: str, players: int | None = None, *, render_mode: str | None = None, **options: object
) -> Any:
    """An `AECEnv` of PettingZoo's, with the agents `player_0`, `player_1` and so on.

    `options` are the game's, its encoding's, and `dealer`. With `render_mode="ansi"` it runs on the
    Python rules, which alone can draw a table.
    """
    task = Task.read(game, players, options)
    with _needing_extra():
        from pettingzoo.utils import OrderEnforcingWrapper

        from parlour.envs._aec import TableEnv
    if not _read_render_mode(render_mode):
        task.warn_of_slow_path(task.missing_kernel())
    is_compiled = not (render_mode or task.missing_kernel())
    return OrderEnforcingWrapper(TableEnv(task, is_compiled, render_mode))


def gym(
    game: str,
    opponents: Opponents = None,
    *,
    players: int | None = None,
    seat: int | None = None,
    render_mode: str | None = None,
    **options: object,
) -> Any:
    """Make a Gymnasium `Env` in which one seat plays against others, in the kernel if they can.

    An opponent is a `Bot`, a batched policy, or a name as `parlour play` takes it; by default,
    `heuristic`. Give one for all the other seats, or a list from the learner's left. With no
    `seat`, each game draws it.
    """
    task = Task.read(game, players, options)
    with _needing_extra():
        from parlour.envs._gym import SeatEnv
    seat = None if seat is None else whole_number("seat", seat, range(task.players))
    others = read_opponents(task, opponents, takes_any_bot=True)
    return SeatEnv(task, others, seat, _read_render_mode(render_mode))


def vector(
    game: str,
    size: int,
    opponents: Opponents,
    *,
    players: int | None = None,
    skip_forced: bool = False,
    threads: int = 1,
    **options: object,
) -> Any:
    """Make a Gymnasium `VectorEnv` of `size` games, with the learner in seat 0 of each.

    The arguments are those of `Batch`, but the seed goes to `reset`. A game that has ended is begun
    again by the next step.
    """
    task = Task.read(game, players, options)
    with _needing_extra():
        from parlour.envs._vector import SeatVectorEnv
    seats = [None, *read_opponents(task, opponents, takes_any_bot=False)]
    plan = Plan(task, seats, skips_forced=bool(skip_forced), is_endless=False)
    task.warn_of_slow_path(plan.missing_kernel())
    return SeatVectorEnv(Games(plan, size, threads))


def _read_render_mode(mode: str | None) -> str | None:
    if mode not in (None, "ansi"):
        raise ParlourError(ErrorCode.BAD_OPTION, "render_mode is None or 'ansi'")
    return mode


@contextmanager
def _needing_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"{error.name} is missing; install Parlour with its extra, as in pip install '.[envs]'",
            name=error.name,
        ) from None
