"""The C extensions. All else about the distribution is in pyproject.toml.

Each is optional: where it cannot be compiled, Python does its work more slowly.
"""

import sys
from pathlib import Path

from setuptools import Extension, setup

SHARED = Path("shared/parlour/kernel")
"""The interface of the games' kernels, and all that is written once against it."""
GAMES = ("parlour_carcassonne", "parlour_dominoes", "parlour_poker.holdem", "parlour_tarot")
FLAGS = ["/std:c11"] if sys.platform == "win32" else ["-std=c11", "-O3", "-fvisibility=hidden"]


def kernel(root: str, package: str, *, limited_api: bool = True) -> Extension:
    folder = Path(root, *package.split("."), "kernel")
    return Extension(
        f"{package}._kernel",
        sources=sorted(path.as_posix() for path in folder.glob("*.c")),
        depends=sorted({path.as_posix() for it in (folder, SHARED) for path in it.glob("*.h")}),
        include_dirs=[SHARED.parent.parent.as_posix()],
        define_macros=[("Py_LIMITED_API", "0x030B0000")] if limited_api else [],
        py_limited_api=limited_api,
        extra_compile_args=FLAGS,
        optional=True,
    )


setup(
    ext_modules=[
        kernel("shared", "parlour"),
        *(kernel("services", package) for package in GAMES),
        kernel("services", "parlour_poker", limited_api=False),
    ]
)
