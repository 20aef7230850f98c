"""Contracts as decorators. Nothing here is an `assert`, so `python -O` changes nothing.

A broken precondition or order is the caller's fault, a `Violation`. Whatever else goes wrong in a
method, its own calls included, is the library's: a `RefereeFault`.
"""

import inspect
import re
import reprlib
import traceback
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path
from typing import Any, Final, TypeAlias, TypeVar, cast

from parlour import ParlourError
from parlour._text import printable
from parlour.turn import RefereeFault
from parlour_carcassonne.rules.violations import CONTRACTS


class Violation(ParlourError):
    """The caller broke the contract that `code` names."""


Watcher: TypeAlias = Callable[[Violation | RefereeFault], None]
WATCHER: Final[ContextVar[Watcher | None]] = ContextVar("watcher", default=None)
"""This is set while a player's code runs, and is told of a fault before the player can catch it."""

MethodT = TypeVar("MethodT", bound=Callable[..., Any])
ClassT = TypeVar("ClassT", bound=type)

_BRIEF: Final = reprlib.Repr()  # it survives an argument whose own repr fails
_BRIEF.maxother = 80


@dataclass(slots=True)
class Clause:
    code: str
    holds: Callable[..., object]


@dataclass(slots=True)
class Clauses:
    before: list[Clause] = field(default_factory=list)
    after: list[Clause] = field(default_factory=list)


def requires(code: str, holds: Callable[..., object]) -> Callable[[MethodT], MethodT]:
    """A precondition, which is given the method's arguments."""

    def decorate(method: MethodT) -> MethodT:
        checked = _checked(method)
        checked.clauses.before.insert(0, Clause(code, holds))
        return cast("MethodT", checked)

    return decorate


def ensures(code: str, holds: Callable[..., object]) -> Callable[[MethodT], MethodT]:
    """A postcondition, which is given the result and then the method's arguments."""

    def decorate(method: MethodT) -> MethodT:
        checked = _checked(method)
        checked.clauses.after.insert(0, Clause(code, holds))
        return cast("MethodT", checked)

    return decorate


def always(code: str, holds: Callable[[Any], object]) -> Callable[[ClassT], ClassT]:
    """A precondition of every public method of a class, which is given the instance."""
    return _on_each_method(code, lambda _: lambda self, *_arguments, **_named: holds(self))


def in_order(code: str, order: "Order") -> Callable[[ClassT], ClassT]:
    """A sequence contract. The instance keeps its place in `_progress`, which starts at 0."""

    def step(name: str) -> Callable[..., bool]:
        successors = order.successors(name)

        def advance(self: Any, *_arguments: object, **_named: object) -> bool:
            if self._progress not in successors:
                return False
            self._progress = successors[self._progress]
            return True

        return advance

    return _on_each_method(code, step)


class Order:
    """Method names joined by dots: `name+` repeats, `[. name]` is optional, `name*` is both.

    `others` stands for every method that is not named. Progress counts the terms reached.
    """

    def __init__(self, pattern: str) -> None:
        terms = re.findall(r"(\[?)[ .]*(\w+)([*+]?)", pattern)
        self._names = [name for _, name, _ in terms]
        self._repeats = [bool(mark) for _, _, mark in terms]
        self._optional = [bool(bracket) or mark == "*" for bracket, _, mark in terms]

    def successors(self, method: str) -> dict[int, int]:
        """For each progress at which the method may be called, the progress after it."""
        name = method if method in self._names else "others"
        found = {}
        for progress in range(len(self._names) + 1):
            first = progress - 1 if progress and self._repeats[progress - 1] else progress
            for term in range(first, len(self._names)):
                if self._names[term] == name and all(self._optional[progress:term]):
                    found[progress] = term + 1
                    break
        return found

    def may_end(self, progress: int) -> bool:
        return all(self._optional[progress:])


def referees_fault(error: Exception) -> RefereeFault:
    """Wrap an error from the library's own code. Even a violation there is the library's fault."""
    if isinstance(error, RefereeFault):
        return error
    fault = RefereeFault(f"{error.code}: {error}" if isinstance(error, Violation) else repr(error))
    fault.__cause__ = error
    return fault


def _on_each_method(
    code: str, condition_for: Callable[[str], Callable[..., object]]
) -> Callable[[ClassT], ClassT]:
    def decorate(cls: ClassT) -> ClassT:
        for name, method in list(vars(cls).items()):
            if inspect.isfunction(method) and not name.startswith("_"):
                setattr(cls, name, requires(code, condition_for(name))(method))
        return cls

    return decorate


def _checked(method: Any) -> Any:
    """Wrap the method so that it checks its contracts, unless it is already wrapped."""
    if hasattr(method, "clauses"):
        return method
    clauses = Clauses()

    @wraps(method)
    def checked(*arguments: Any, **named: Any) -> Any:
        fault: Violation | RefereeFault
        outside = WATCHER.set(None)
        try:
            for clause in clauses.before:
                if not clause.holds(*arguments, **named):
                    fault = Violation(clause.code, _account(clause, method, arguments, named))
                    break
            else:
                result = method(*arguments, **named)
                for clause in clauses.after:
                    if not clause.holds(result, *arguments, **named):
                        account = _account(clause, method, arguments, named)
                        raise RefereeFault(f"{clause.code}: {account}")
                return result
        except RecursionError:
            raise  # the caller has used up the stack
        except Exception as error:
            inspect.signature(method).bind(*arguments, **named)  # a wrong call is the caller's
            fault = referees_fault(error)
        finally:
            WATCHER.reset(outside)
        # An object that belongs to a player has a watcher too, for calls from other threads.
        if watcher := WATCHER.get() or getattr(arguments[0], "_watcher", None):
            watcher(fault)
        raise fault

    cast("Any", checked).clauses = clauses
    return checked


def _account(clause: Clause, method: Any, arguments: tuple[Any, ...], named: dict[str, Any]) -> str:
    shown = ", ".join(map(_BRIEF.repr, (*arguments[1:], *named.values())))
    caller = traceback.extract_stack(limit=3)[0]
    call = f"{method.__name__}({shown}), at line {caller.lineno} of {Path(caller.filename).name}"
    return f"{CONTRACTS[clause.code]} The call was {printable(call, 300)}."
