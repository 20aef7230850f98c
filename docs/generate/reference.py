"""The API reference, made from the public names and their docstrings."""

import inspect
import sys
from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from importlib import import_module
from typing import Any, Final

from docs.generate.docstrings import attribute_docs

MODULES: Final = (
    "parlour",
    "parlour.client",
    "parlour.envs",
    "parlour.kernel",
    "parlour.kernel.fitting",
    "parlour.testing",
    "parlour_carcassonne",
    "parlour_dominoes",
    "parlour_poker",
    "parlour_poker.client",
    "parlour_poker.holdem",
    "parlour_poker.holdem.phh",
    "parlour_tarot",
)


def module_page(name: str) -> Iterator[str]:
    module = import_module(name)
    yield f"# `{name}`\n\n{inspect.getdoc(module)}\n"
    for each in sorted(module.__all__, key=str.lower):
        value = getattr(module, each)
        yield f"## {each}\n"
        if inspect.isclass(value):
            yield from _class(value)
        elif inspect.isroutine(value):
            yield f"```python\n{each}{_signature(value)}\n```\n\n{inspect.getdoc(value) or ''}\n"
        else:
            yield _constant_doc(each, value) + "\n"


def _constant_doc(name: str, value: object) -> str:
    for module in sorted(each for each in sys.modules if each.startswith("parlour")):
        is_there = vars(sys.modules[module]).get(name) is value
        if is_there and (text := attribute_docs(sys.modules[module]).get(name)):
            return text
    raise ValueError(f"the public name {name} has no docstring")


def _class(kind: type) -> Iterator[str]:
    own = [base for base in reversed(kind.__mro__) if base.__module__.startswith("parlour")]
    start = next(
        (vars(base)["__init__"] for base in reversed(own) if "__init__" in vars(base)), None
    )
    if start and not hasattr(kind, "__dataclass_fields__"):
        yield f"```python\n{kind.__name__}{_signature(start)}\n```\n"
    if (text := vars(kind).get("__doc__")) and not text.startswith(f"{kind.__name__}("):
        yield inspect.cleandoc(text) + "\n"
    members: dict[str, tuple[str, str]] = {}
    for base in [] if issubclass(kind, Enum) else own:
        for name, (head, text) in _members(base).items():
            # A method that overrides another keeps its docstring, unless it has one of its own.
            members[name] = head, text or members.get(name, ("", ""))[1]
    if rows := [row for name, row in members.items() if not name.startswith("_")]:
        yield "| Member | |\n|---|---|"
        for head, text in rows:
            cell = " ".join(text.split()).replace("|", "\\|")
            yield f"| `{head}` | {cell} |"
        yield ""


def _members(kind: type) -> dict[str, tuple[str, str]]:
    docs = attribute_docs(kind)
    members = {name: (name, docs.get(name, "")) for name in (*inspect.get_annotations(kind), *docs)}
    for name, value in vars(kind).items():
        if name in members:
            continue
        if isinstance(value, property | cached_property):
            members[name] = name, value.__doc__ or ""
        elif inspect.isfunction(function := getattr(value, "__func__", value)):
            prefix = "async " if inspect.iscoroutinefunction(function) else ""
            head = f"{prefix}{name}{_signature(function)}"
            members[name] = head, function.__doc__ or ""
    return members


def _signature(function: Any) -> str:
    shown = []
    for name, parameter in inspect.signature(function).parameters.items():
        if name not in ("self", "cls"):
            is_simple = parameter.default is parameter.empty or len(repr(parameter.default)) < 20
            default = parameter.default if is_simple else ...
            shown.append(parameter.replace(annotation=parameter.empty, default=default))
    return str(inspect.Signature(shown)).replace("Ellipsis", "...")
