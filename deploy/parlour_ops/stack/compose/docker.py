"""Running `docker compose` on a home's hall."""

import os
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import IO, Final

import msgspec

from parlour import ErrorCode, ParlourError
from parlour_ops.home import Home
from parlour_ops.stack.compose.compose_files import OPTIONS_FILE, write_environment, write_options
from parlour_ops.stack.compose.compose_state import ENVIRONMENT_FILE, load_state

USUAL_PROJECT: Final = "parlour"
"""The `name` in docker-compose.yml."""


class Container(msgspec.Struct, rename="pascal"):
    name: str
    service: str
    state: str
    health: str = ""


class Compose:
    """Runs Compose in the current folder if that is a checkout, or else in the last one used."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self.state = load_state(home)
        self.state.checkout = str(_find_checkout(self.state.checkout))
        if shutil.which("docker") is None:
            raise ParlourError(
                ErrorCode.NO_COMPOSE, "Docker is not installed; `parlour up` does without it"
            )
        project = os.environ.get("COMPOSE_PROJECT_NAME") or self.state.project
        if project != self.state.project:
            self.state.has_data = False
        self.state.project = project or self._find_project()
        if home.has_lost_secrets():
            home.renew_secrets()  # the broker's container starts afresh with a new password
        if not (home.path / OPTIONS_FILE).exists():
            write_options(home, self.state)
        if self.state != load_state(home):
            self.state.save(home)
        self._write_environment()

    def write_files(self) -> None:
        version = subprocess.run(["docker", "version"], capture_output=True, check=False).stdout
        write_options(self.home, self.state, is_podman=b"Podman" in version)
        self._write_environment()

    def _write_environment(self) -> None:
        settings = write_environment(self.home, self.state)
        # Compose would prefer the shell's value to the file's.
        self._environment = {key: value for key, value in os.environ.items() if key not in settings}

    def link_environment(self) -> None:
        """Let a plain `docker compose` in the checkout find the settings."""
        link = Path(self.state.checkout, ".env")
        with suppress(OSError):  # someone else's file, or a checkout that cannot be written
            if link.is_symlink() and link.readlink().name == ENVIRONMENT_FILE:
                link.unlink()
            link.symlink_to(self.home.path / ENVIRONMENT_FILE)

    def call(self, *words: str) -> int:
        """Run a command on the user's terminal, and return its exit status."""
        return subprocess.call(self._command(words), cwd=self.state.checkout, env=self._environment)

    def run(self, *words: str, stdin: IO[bytes] | None = None, out: IO[bytes] | None = None) -> str:
        """Run a command that Ctrl-C does not reach. Return its output, or write that to `out`."""
        done = subprocess.run(
            self._command(words),
            cwd=self.state.checkout,
            env=self._environment,
            stdin=stdin or subprocess.DEVNULL,
            stdout=out or subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
            check=False,
        )
        # Podman can lose the exit status of a container that `run --rm` has removed.
        if done.returncode or (words[0] == "run" and re.search(rb"(?m)^parlour: ", done.stderr)):
            raise _failure(f"docker compose {words[0]}", done.stderr)
        return (done.stdout or b"").decode(errors="replace")

    def containers(self) -> list[Container]:
        listed = self.run("ps", "--all", "--format", "json").strip()
        if listed.startswith("["):  # before Compose 2.21
            return msgspec.json.decode(listed, type=list[Container])
        return msgspec.json.Decoder(Container).decode_lines(listed)

    def projects_with_data(self) -> set[str]:
        done = subprocess.run(["docker", "volume", "ls", "-q"], capture_output=True, check=False)
        if done.returncode:
            raise _failure("docker volume ls", done.stderr)
        names = done.stdout.decode(errors="replace").split()
        return {name.removesuffix("_redis") for name in names if name.endswith("_redis")}

    def _find_project(self) -> str:
        """The first release's halls are named after their checkout's folder."""
        found = self.projects_with_data()
        folder = re.sub(r"[^a-z0-9_-]", "", Path(self.state.checkout).name.lower()).lstrip("_-")
        if folder in found:
            return folder
        if self.state.own_ports and found and USUAL_PROJECT not in found:
            raise ParlourError(
                ErrorCode.NO_COMPOSE,
                "this home has had a hall in containers, under a name that it did not keep; set "
                f"COMPOSE_PROJECT_NAME once, to whichever it was of {', '.join(sorted(found))}, "
                f"or to {USUAL_PROJECT} for an empty hall",
            )
        return USUAL_PROJECT

    def _command(self, words: tuple[str, ...]) -> list[str]:
        return ["docker", "compose", "--env-file", str(self.home.path / ENVIRONMENT_FILE), *words]


def _find_checkout(last: str) -> Path:
    for folder in (Path.cwd(), Path(last)):
        if (folder / "docker-compose.yml").exists() and (folder / "deploy/parlour_ops").exists():
            return folder
    raise ParlourError(ErrorCode.NO_COMPOSE, "run this in a checkout, beside docker-compose.yml")


def _failure(command: str, errors: bytes) -> ParlourError:
    """Make the error for a failed command. If Parlour failed in a container, use its message."""
    lines = errors.decode(errors="replace").strip().splitlines() or [""]
    own = [line.removeprefix("parlour: ") for line in lines if line.startswith("parlour: ")]
    message = own[-1] if own else f"`{command}` failed: {lines[-1].strip()[:300]}"
    return ParlourError(ErrorCode.NO_COMPOSE, message)
