"""A private Podman, which the real Docker and Compose clients drive through its socket."""

import os
import subprocess
import threading
from contextlib import contextmanager

import platformdirs

from parlour_ops.stack.local.programs import Program
from tests.support.programs import COMPOSE
from tests.support.shell import wait_for

FOLDER = platformdirs.user_cache_path("parlour") / "containers"
"""Images are kept here from one run to the next."""


def from_debian(package, executable=None, folders=()):
    return Program(package, executable or package, {"apt-get": package}, folders)


DOCKER = Program("docker", "docker", {"conda": "docker-cli", "apt-get": "docker.io"})
PROGRAMS = [
    *map(from_debian, ["podman", "runc", "catatonit", "iptables", "debootstrap"]),
    *(from_debian(name, folders=("/usr/lib/podman",)) for name in ("netavark", "aardvark-dns")),
    from_debian("iproute2", "ip"),
    DOCKER,
    COMPOSE,
]
_CONFIGURATION = """
[containers]
default_ulimits = ["nofile=1024:1024", "nproc=4096:4096"]
log_driver = "k8s-file"
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "file"
tmp_dir = "{folder}/tmp"
[network]
network_backend = "netavark"
network_config_dir = "{folder}/networks"
"""
_STORAGE = """
[storage]
driver = "overlay"
graphroot = "{folder}/storage"
runroot = "{folder}/run"
"""


def configure():
    """Point this process and its children at the private Podman, and away from any other."""
    plugins = FOLDER / "docker/cli-plugins"
    plugins.mkdir(parents=True, exist_ok=True)
    (plugins / "docker-compose").unlink(missing_ok=True)
    (plugins / "docker-compose").symlink_to(COMPOSE.require())
    (FOLDER / "containers.conf").write_text(_CONFIGURATION.format(folder=FOLDER))
    (FOLDER / "storage.conf").write_text(_STORAGE.format(folder=FOLDER))
    os.environ.update(
        CONTAINERS_CONF=str(FOLDER / "containers.conf"),
        CONTAINERS_STORAGE_CONF=str(FOLDER / "storage.conf"),
        DOCKER_CONFIG=str(plugins.parent),
        DOCKER_HOST=f"unix://{FOLDER}/socket",
        DOCKER_BUILDKIT="0",
        PATH=os.pathsep.join([os.environ["PATH"], str(DOCKER.require().parent)]),
    )


def podman(*words, check=True, **settings):
    done = subprocess.run(
        ["podman", *map(str, words)], capture_output=True, text=True, check=False, **settings
    )
    assert not (check and done.returncode), done.stdout + done.stderr
    return done.stdout.strip()


def clear():
    podman("rm", "--all", "--force", "--volumes", "--time", 0)
    podman("volume", "rm", "--all", "--force")
    podman("network", "prune", "--force")


@contextmanager
def engine():
    """Serves the socket, and runs the health checks, for which Podman relies on systemd."""
    socket, over = FOLDER / "socket", threading.Event()

    def check_health():
        while not over.wait(3):
            waiting = "--filter", "health=starting", "--filter", "health=unhealthy"
            for container in podman("ps", "--quiet", *waiting, check=False).split():
                podman("healthcheck", "run", container, check=False)

    clear()
    socket.unlink(missing_ok=True)
    command = ["podman", "--log-level=fatal", "system", "service", "--time=0", f"unix://{socket}"]
    with subprocess.Popen(command) as service:
        checking = threading.Thread(target=check_health)
        checking.start()
        try:
            wait_for(socket.exists)
            yield
        finally:
            over.set()
            checking.join()
            clear()
            service.terminate()
