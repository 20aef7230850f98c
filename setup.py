"""The C extensions, and an installation's copy of its release. All else is in pyproject.toml.

On a machine with no C compiler, pip is asked for `ziglang`, which is one. Each extension is
optional: where it still cannot be compiled, Parlour is installed without it.
"""

import os
import runpy
import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import Distribution, Extension, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py
from setuptools.errors import BaseError, CCompilerError, CompileError

SHARED = Path("shared/parlour/kernel")
"""The interface of the games' kernels, and all that is written once against it."""
GAMES = ("parlour_carcassonne", "parlour_dominoes", "parlour_poker", "parlour_tarot")
POKER = ("parlour_poker.evaluator", "parlour_poker.bots.solver")
# A fused multiply-add rounds otherwise than Python does, and the two paths must agree.
UNIX_FLAGS = ["-std=c11", "-O3", "-fvisibility=hidden", "-ffp-contract=off"]
FLAGS = ["/std:c11"] if sys.platform == "win32" else UNIX_FLAGS
# Pip fails if a build requirement has no wheel, so zig is asked for only where it has one.
ZIG = (
    "ziglang~=0.17.1; sys_platform in 'linux darwin win32' "
    "and platform_machine in 'x86_64 AMD64 aarch64 arm64 ARM64'"
)


def kernel(root: str, package: str) -> Extension:
    folder = Path(root, *package.split("."), "src")
    return Extension(
        f"{package}._kernel",
        sources=sorted(path.as_posix() for path in folder.rglob("*.c")),
        depends=sorted({path.as_posix() for path in (*folder.rglob("*.h"), *SHARED.rglob("*.h"))}),
        include_dirs=[SHARED.parent.parent.as_posix()],
        define_macros=[("Py_LIMITED_API", "0x030B0000")],
        py_limited_api=True,
        extra_compile_args=FLAGS,
        optional=True,
    )


def has_compiler() -> bool:
    """Build an empty extension, since a Mac has a `cc` even when no compiler is installed."""
    with TemporaryDirectory() as folder:
        source = Path(folder, "empty.c")
        source.write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_empty(void) { return 0; }\n")
        command = build_ext(Distribution({"ext_modules": [Extension("empty", [str(source)])]}))
        command.build_lib = command.build_temp = folder
        command.ensure_finalized()
        try:
            command.run()
        except (BaseError, CCompilerError, OSError):
            return False
    return True


def needs_zig() -> bool:
    """A compiler that `CC` names is never replaced. No compiler helps without Python's headers."""
    has_headers = Path(sysconfig.get_path("include"), "Python.h").exists()
    return has_headers and "CC" not in os.environ and not has_compiler()


def zig_arguments(extension: Extension, platform: str, python_folder: str) -> list[str]:
    """Return the arguments with which zig compiles and links an extension on this platform."""
    platform_flags = {
        "darwin": ["-undefined", "dynamic_lookup"],
        # Python's headers define MS_WIN64 only for Microsoft's compiler.
        "win32": ["-DMS_WIN64", str(Path(python_folder, "libs", "python3.lib"))],
    }
    return [
        *("cc", "-shared", "-s", *UNIX_FLAGS),
        "-mcpu=baseline",  # by default, zig builds for this machine's processor alone
        *(f"-I{folder}" for folder in extension.include_dirs),
        *(f"-D{name}={value}" for name, value in extension.define_macros),
        *extension.sources,
        *platform_flags.get(platform, []),
    ]


class BuildWithZig(build_ext):
    """Builds each extension with one call of zig."""

    def build_extension(self, extension: Extension) -> None:
        output = Path(self.get_ext_fullpath(extension.name))
        # Zig's cache and its by-products go in a folder that is deleted after the build.
        scratch = Path(self.build_temp, extension.name).resolve()
        for folder in (output.parent, scratch):
            folder.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, "-m", "ziglang"]
        command += zig_arguments(extension, sys.platform, sys.base_prefix)
        command += [f"-I{folder}" for folder in self.include_dirs]
        command += ["-o", str(scratch / output.name)]
        cache = dict.fromkeys(("ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"), str(scratch.parent))
        if subprocess.run(command, env=cache | dict(os.environ), check=False).returncode != 0:
            raise CompileError(f"zig could not build {extension.name}")
        self.copy_file(str(scratch / output.name), str(output))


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
        copy.write_bytes(release["installed_copy"](files, Path(self.build_lib)))


class Wheel(bdist_wheel):
    """Tagged abi3, or `py3-none-any` if no extension could be compiled."""

    def run(self) -> None:
        self.run_command("build")
        outputs = self.get_finalized_command("build_ext").get_outputs()
        if not any(Path(output).exists() for output in outputs):
            self.distribution.ext_modules = []
            self.root_is_pure = True
        super().run()


KERNELS = [
    kernel("shared", "parlour.kernel"),
    *(kernel("services", f"{game}.kernel") for game in GAMES),
    *(kernel("services", package) for package in POKER),
]

if __name__ == "__main__":
    uses_zig = needs_zig()
    # In a folder that lasted, what an earlier build had compiled would get into this one's wheel.
    with TemporaryDirectory() as build_folder:
        setup(
            ext_modules=KERNELS,
            setup_requires=[ZIG] if uses_zig else [],
            cmdclass={
                "bdist_wheel": Wheel,
                "build_ext": BuildWithZig if uses_zig else build_ext,
                "build_py": BuildWithRelease,
            },
            options={
                "build": {"build_base": build_folder, "parallel": os.cpu_count()},
                "bdist_wheel": {"py_limited_api": "cp311"},
            },
        )
