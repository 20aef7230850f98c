"""The environments for PettingZoo and Gymnasium, each imported only when it is asked for."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from parlour.envs._task import Task, whole_number
from parlour.errors import ErrorCode, ParlourError

if TYPE_CHECKING:
    from parlour.envs._opponents import Opponents


def aec(
    game: str, players: int | None = None, *, render_mode: str | None = None, **options: object
) -> Any:
    """An `AECEnv` of PettingZoo's, with the agents `player_0`, `player_1` and so on.

    `options` are the game's, and its encoding's. With `render_mode="ansi"` it runs on the Python
    rules, which alone can draw a table.
    """
    task = Task.read(game, players, options)
    with _needing_extra():
        from pettingzoo.utils import OrderEnforcingWrapper

        from parlour.envs._aec import TableEnv
    kernel = None if _read_render_mode(render_mode) else task.kernel()
    return OrderEnforcingWrapper(TableEnv(task, kernel, render_mode))


def gym(
    game: str,
    opponents: Opponents = None,
    *,
    players: int | None = None,
    seat: int | None = None,
    render_mode: str | None = None,
    **options: object,
) -> Any:
    """Make a Gymnasium `Env` in which one seat plays against bots, on the Python rules.

    An opponent is a `Bot`, or a name as `parlour play` takes it; by default, `heuristic`. Give one
    for all the other seats, or a list from the learner's left. With no `seat`, each game draws it.
    """
    task = Task.read(game, players, options)
    with _needing_extra():
        from parlour.envs._gym import SeatEnv
    seat = None if seat is None else whole_number("seat", seat, range(task.players))
    return SeatEnv(task, opponents, seat, _read_render_mode(render_mode))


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
