"""Finding the programs that Parlour runs, and installing those that are missing."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Final

import platformdirs
from filelock import FileLock

from parlour import ErrorCode, ParlourError

_MANAGERS: Final = {"apt-get": ["install", "-y"], "dnf": ["install", "-y"], "brew": ["install"]}


@dataclass(frozen=True)
class Program:
    name: str
    executable: str
    packages: dict[str, str]
    """Its package for `conda`, and for each of the system's managers that has one."""
    folders: tuple[str, ...] = ()
    """Searched before the PATH."""

    @property
    def prefix(self) -> Path:
        """Where its build from conda-forge goes."""
        return platformdirs.user_cache_path("parlour") / self.name

    def find(self) -> Path | None:
        """Search for the program, unless the variable `PARLOUR_<NAME>` gives its path."""
        if chosen := os.environ.get(f"PARLOUR_{self.name.upper().replace('-', '_')}"):
            return Path(chosen)
        folders = [str(self.prefix / "bin"), *self.folders, os.environ.get("PATH", "")]
        found = shutil.which(self.executable, path=os.pathsep.join(folders))
        return Path(found) if found else None

    def require(self) -> Path:
        if found := self.find():
            return found
        raise _missing([self], " (or let `parlour up --install` do it)")


RABBITMQ: Final = Program(
    "rabbitmq",
    "rabbitmq-server",
    dict.fromkeys(("conda", "apt-get", "dnf"), "rabbitmq-server") | {"brew": "rabbitmq"},
    # The system's own wrapper in /usr/sbin insists on its user and its folders.
    ("/usr/lib/rabbitmq/bin", "/opt/homebrew/opt/rabbitmq/sbin", "/usr/local/opt/rabbitmq/sbin"),
)
REDIS: Final = Program(
    "redis",
    "redis-server",
    {"conda": "redis-server", "apt-get": "redis-server", "dnf": "redis", "brew": "redis"},
)
SERVERS: Final = {"rabbitmq": RABBITMQ, "redis": REDIS}


def install_missing(programs: Sequence[Program]) -> None:
    """Install from conda-forge if micromamba is present, or else with the system's manager."""
    with FileLock(platformdirs.user_cache_path("parlour", ensure_exists=True) / "install.lock"):
        for program in programs:
            if not program.find() and "conda" in program.packages and shutil.which("micromamba"):
                _say(f"Installing {program.name} from conda-forge into {program.prefix}")
                create = ["micromamba", "create", "-qy", "-p", str(program.prefix)]
                channel = ["--override-channels", "-c", "conda-forge"]
                _run([*create, *channel, program.packages["conda"]])
        if missing := [program for program in programs if not program.find()]:
            for command in _system_commands(missing, unattended=True):
                _say(f"Installing with: {shlex.join(command)}")
                if not _run(command):
                    break
        if missing := [program for program in programs if not program.find()]:
            raise _missing(missing)


def _system_commands(programs: Sequence[Program], *, unattended: bool) -> list[list[str]]:
    manager = next(filter(shutil.which, _MANAGERS), None)
    if manager is None or not all(manager in program.packages for program in programs):
        return []
    sudo = []
    if manager != "brew" and os.geteuid() != 0:
        sudo = ["sudo", "-n"] if unattended else ["sudo"]
    packages = (program.packages[manager] for program in programs)
    install = [*sudo, manager, *_MANAGERS[manager], *packages]
    return [[*sudo, manager, "update"], install] if manager == "apt-get" else [install]


def _missing(programs: Sequence[Program], hint: str = "") -> ParlourError:
    names = " and ".join(program.executable for program in programs)
    command = " && ".join(map(shlex.join, _system_commands(programs, unattended=False)))
    remedy = f"run: {command}" if command else "install that with your package manager"
    return ParlourError(ErrorCode.MISSING_PROGRAM, f"cannot find {names}{hint}; {remedy}")


def _run(command: list[str]) -> bool:
    environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    return bool(shutil.which(command[0])) and not subprocess.call(
        command, env=environment, stdin=subprocess.DEVNULL, stdout=sys.stderr
    )


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
