"""The parts of the host that a sandbox shows, read-only: the languages' runtimes and Parlour."""

import os
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Final

from parlour._bots.pipes import PYTHON_SETTINGS
from parlour._bots.sandbox import library
from parlour._bots.sandbox.limits import Limits
from parlour._system.barred_bots import BARS_HOUSE_BOTS

LIBRARY: Final = "/parlour"
"""Where the allowed Python packages are, inside the sandbox."""
PROGRAMS: Final = "/programs"
"""The first folder of the sandbox's PATH."""
USER: Final = "bot"
USER_ID: Final = 1000

_IN_USR: Final = ("bin", "lib", "lib64", "libexec", "include", "share/java", "share/nodejs")
_SYSTEM: Final = (
    *(f"/usr/{name}" for name in _IN_USR),
    *("/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"),
)
_SETTINGS: Final = (
    *("etc/java", "etc/java-*", "etc/crypto-policies", "etc/ssl/openssl.cnf"),
    *("usr/share/crypto-policies", "usr/share/javazi*", "usr/share/zoneinfo", "usr/share/cmake*"),
)
"""Patterns for what the runtimes and build tools read. They differ between distributions."""
_ACCOUNTS: Final = {
    "passwd": f"{USER}:x:{USER_ID}:{USER_ID}::/tmp:/bin/sh\n",
    "group": f"{USER}:x:{USER_ID}:\n",
    "hosts": "127.0.0.1 localhost sandbox\n",
}
_LISTS_OF_CORES: Final = ("online", "possible", "present")
_JAVA_FLAGS: Final = ("-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xmx${PARLOUR_HEAP_MB}m")


def python() -> str:
    """The interpreter itself, and not a virtual environment's link to it."""
    return os.path.realpath(str(vars(sys).get("_base_executable", sys.executable)))


@cache
def _runtimes() -> dict[str, str]:
    found = {name: shutil.which(name) for name in ("node", "java", "javac")}
    paths = {name: os.path.realpath(path) for name, path in found.items() if path}
    return {"python": python(), "python3": python(), **paths}


def inside(program: str) -> str:
    """Return the name by which a program of the host's is run in a sandbox."""
    if program == sys.executable:
        return python()
    if not Path(program).is_absolute():
        return program
    real = os.path.realpath(program)
    return next((name for name, path in _runtimes().items() if path == real), real)


def programs_folder() -> Path:
    """A folder of scripts that start the hall's own runtimes, also for a bot's own script."""
    flags = {"java": _JAVA_FLAGS, "javac": tuple(f"-J{flag}" for flag in _JAVA_FLAGS)}
    scripts = {
        name: f'#!/bin/sh\nexec {shlex.quote(path)} {" ".join(flags.get(name, ()))} "$@"\n'
        for name, path in _runtimes().items()
    }
    return library.generated_folder(scripts, mode=0o755)


def environment(limits: Limits, root: str = "") -> dict[str, str]:
    """The bot's variables. `root` is the folder that holds `LIBRARY` and the like."""
    heap_mb, young_mb = limits.heap_mb, min(16, limits.memory_mb // 64)
    return {
        **PYTHON_SETTINGS,
        **({} if limits.house_bots else {BARS_HOUSE_BOTS: "1"}),
        "PATH": f"{root}{PROGRAMS}:/usr/bin:/bin",
        "HOME": "/tmp",
        "USER": USER,
        "LOGNAME": USER,
        "LANG": "C.UTF-8",
        "PYTHONPATH": f"{root}{LIBRARY}",
        "PYTHONDONTWRITEBYTECODE": "1",
        "PARLOUR_CACHE": f"{root}/cache",
        "PARLOUR_HEAP_MB": str(heap_mb),
        "NODE_OPTIONS": f"--max-old-space-size={heap_mb} --max-semi-space-size={young_mb}",
        "GOMEMLIMIT": f"{heap_mb}MiB",
        "OPENBLAS_NUM_THREADS": "1",
        "OMP_NUM_THREADS": "1",
    }


@cache
def runtime_mounts(program: str, limits: Limits) -> tuple[str, ...]:
    """Return bubblewrap's arguments that show the system, the runtimes and `program` to a bot."""
    words: list[str] = []
    shown: list[Path] = []
    settings = (path for pattern in _SETTINGS for path in Path("/").glob(pattern))
    for path in (*map(Path, _SYSTEM), *settings):
        if path.is_symlink():
            words += "--symlink", str(path.readlink()), str(path)
        elif path.exists():
            shown.append(path)
    shown += (path for each in (*_runtimes().values(), program) for path in _installation(each))
    for path in dict.fromkeys(shown):
        words += "--ro-bind", str(path), str(path)
    for path in _other_packages(shown):
        words += "--tmpfs", str(path), "--remount-ro", str(path)
    for name in _ACCOUNTS:
        words += "--ro-bind", str(library.generated_folder(_ACCOUNTS) / name), f"/etc/{name}"
    words += "--ro-bind", str(programs_folder()), PROGRAMS
    words += "--ro-bind", str(library.library_folder(limits.packages)), LIBRARY
    replaced = () if limits.house_bots else library.replacements()
    for name, path in (*library.allowed_modules(limits.packages).items(), *replaced):
        words += "--ro-bind", str(path), f"{LIBRARY}/{name}"
    return tuple(words)


@cache
def machine_mounts(memory_mb: int) -> tuple[str, ...]:
    """Show a machine of two cores and this memory, since programs size their pools by them."""
    kilobytes = dict.fromkeys(("MemTotal", "MemFree", "MemAvailable"), memory_mb << 10)
    unused = "Buffers", "Cached", "Active", "Inactive", "Shmem", "SwapTotal", "SwapFree"
    sizes = kilobytes | dict.fromkeys(unused, 0)
    files = {"proc/meminfo": "".join(f"{name}: {size} kB\n" for name, size in sizes.items())}
    files |= {f"sys/devices/system/cpu/{name}": "0-1\n" for name in _LISTS_OF_CORES}
    folder = library.generated_folder(files)
    return tuple(word for name in files for word in ("--ro-bind", str(folder / name), f"/{name}"))


def _installation(program: str) -> Iterator[Path]:
    """The folders beside a program that is not the system's, such as one under a home folder."""
    path = Path(program)
    is_system = path.parent.parent in (Path("/usr"), Path("/")) or path.is_relative_to("/usr/lib")
    if path.is_absolute() and not is_system:
        yield path
        if path.parent.name == "bin":
            names = ("lib", "lib64", "libexec", "include", "conf", "release")
            folders = (path.parent.parent / name for name in names)
            yield from (folder for folder in folders if folder.exists())


def _other_packages(shown: Iterable[Path]) -> set[Path]:
    """The folders of installed packages, Parlour's own too, wherever the sandbox shows them."""
    base = sysconfig.get_paths(vars={"base": sys.base_prefix, "platbase": sys.base_prefix})
    names = (
        paths[key] for paths in (base, sysconfig.get_paths()) for key in ("purelib", "platlib")
    )
    hidden = {Path(name).resolve() for name in (*names, "/usr/lib/python3/dist-packages")}
    return {
        folder / path.relative_to(folder.resolve())
        for folder in shown
        for path in hidden
        if path.is_dir() and path.is_relative_to(folder.resolve())
    }
