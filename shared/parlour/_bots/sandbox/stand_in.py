"""What a sandbox shows in place of the coach, and of a game's `bots` and every module in it.

A game imports its house bots, and gets placeholders. A bot that does the same is refused.
"""

import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from types import FrameType, ModuleType
from typing import Self

from parlour._agent.python import is_own_file
from parlour._system.barred_bots import house_bots_barred


class _Placeholder:
    def __call__(self, *_: object, **__: object) -> Self:
        return self

    def __getattr__(self, name: str) -> Self:
        return self

    def __iter__(self) -> Iterator[object]:
        return iter(())


def __getattr__(name: str) -> _Placeholder:
    caller: FrameType = sys._getframe(1)
    while caller.f_back and caller.f_code.co_filename.startswith("<frozen"):
        caller = caller.f_back
    if not name.startswith("__"):
        if is_own_file(caller.f_code.co_filename):
            raise house_bots_barred()
        if caller.f_globals["__name__"].partition(".")[0] == __name__.partition(".")[0]:
            return _Placeholder()
    raise AttributeError(name)  # to a library that looks through every module


class _Importer:
    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        is_inside = name.startswith(f"{__name__}.")
        return ModuleSpec(name, self, is_package=True) if is_inside else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = __getattr__


sys.meta_path.append(_Importer())
