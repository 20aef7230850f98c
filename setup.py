"""The C extensions, and an installation's copy of its release. All else is in pyproject.toml.

Each extension is optional: where it cannot be compiled, Python does its work more slowly.
"""

import os
import runpy
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import Extension, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py

SHARED = Path("shared/parlour/kernel")
"""The interface of the games' kernels, and all that is written once against it."""
GAMES = ("parlour_carcassonne", "parlour_dominoes", "parlour_poker", "parlour_tarot")
POKER = ("parlour_poker.evaluator", "parlour_poker.bots.solver")
# A fused multiply-add rounds otherwise than Python does, and the two paths must agree.
UNIX_FLAGS = ["-std=c11", "-O3", "-fvisibility=hidden", "-ffp-contract=off"]
FLAGS = ["/std:c11"] if sys.platform == "win32" else UNIX_FLAGS


def kernel(root: str, package: str) -> Extension:
    folder = Path(root, *package.split("."), "src")
    return Extension(
        f"{package}._kernel",
        sources=sorted(path.as_posix() for path in folder.rglob("*.c")),
        depends=sorted({path.as_posix() for it in (folder, SHARED) for path in it.rglob("*.h")}),
        include_dirs=[SHARED.parent.parent.as_posix()],
        define_macros=[("Py_LIMITED_API", "0x030B0000")],
        py_limited_api=True,
        extra_compile_args=FLAGS,
        optional=True,
    )


class BuildWithRelease(build_py):
    """Adds the source files that a hall serves, since an installation has no git to ask."""

    def run(self) -> None:
        super().run()
        if self.editable_mode:
            return
        release = runpy.run_path("services/parlour_web/release.py")
        if Path(".git").exists():
            files = release["committed_files"](Path())
        else:
            listed = map(Path, self.get_finalized_command("egg_info").filelist.files)
            paths = (path for path in listed if release["is_in_release"](path.as_posix()))
            files = {path.as_posix(): path.read_bytes() for path in paths}
        copy = Path(self.build_lib, "parlour_web", release["INSTALLED_COPY"])
        copy.write_bytes(release["pack"](files))


class Wheel(bdist_wheel):
    """Tagged abi3, or `py3-none-any` if no extension could be compiled."""

    def run(self) -> None:
        self.run_command("build")
        outputs = self.get_finalized_command("build_ext").get_outputs()
        if not any(Path(output).exists() for output in outputs):
            self.distribution.ext_modules = []
            self.root_is_pure = True
        super().run()


# In a folder that lasted, what an earlier build had compiled would get into this one's wheel.
with TemporaryDirectory() as build_folder:
    setup(
        ext_modules=[
            kernel("shared", "parlour.kernel"),
            *(kernel("services", f"{game}.kernel") for game in GAMES),
            *(kernel("services", package) for package in POKER),
        ],
        cmdclass={"bdist_wheel": Wheel, "build_py": BuildWithRelease},
        options={
            "build": {"build_base": build_folder, "parallel": os.cpu_count()},
            "bdist_wheel": {"py_limited_api": "cp311"},
        },
    )
