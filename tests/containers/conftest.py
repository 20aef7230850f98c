import os
import subprocess
from pathlib import Path

import pytest

from parlour_ops.home import Home
from tests.containers import podman
from tests.support.hall import Hall
from tests.support.shell import Shell, wait_for


class ContainerHall(Hall):
    """A home for a hall in containers, with a shell in the checkout."""

    def __init__(self, folder):
        super().__init__(folder)
        self.home = Home(folder / "container home")
        self.shell = Shell(Path(os.environ["PARLOUR_TEST_CHECKOUT"]), self.home.path)
        programs = self.shell.program.parent
        self.shell.environment["PATH"] = f"{programs}{os.pathsep}{os.environ['PATH']}"

    def type(self, line):
        """Run a line of the manual."""
        done = subprocess.run(
            ["sh", "-ec", line],
            cwd=self.shell.folder,
            env=self.shell.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, f"{line}\n{done.stdout[-2000:]}{done.stderr}"
        return done.stdout

    def signal(self, name, number=9):
        """From outside, as a crash: the engine does not restart what `docker kill` has ended."""
        container = self.type(f"parlour compose ps -q {name}").split()[0]
        os.kill(int(podman.podman("inspect", "--format", "{{.State.Pid}}", container)), number)

    def wait_until_ready(self):
        wait_for(lambda: self.shell.run("status", status=None).returncode == 0, 180)


@pytest.fixture(scope="session")
def _engine():
    assert "PARLOUR_TEST_CHECKOUT" in os.environ, "use `make test-containers`"
    with podman.engine():
        yield


@pytest.fixture
def containers(_engine, tmp_path):
    """Not started, and with no volumes."""
    hall = ContainerHall(tmp_path)
    yield hall
    hall.shell.end_background()
    print(hall.shell.run("logs", status=None).stdout)
    podman.clear()
