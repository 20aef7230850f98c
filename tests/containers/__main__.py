"""Builds the real Dockerfile, and runs the tests of containers and of several hosts. Needs root."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from parlour import ParlourError
from parlour_ops.stack.local.programs import RABBITMQ, REDIS, install_missing
from tests.containers import podman, stand_ins
from tests.support.network import private_network_command
from tests.support.programs import CHROMIUM, COMPOSE, JAVAC
from tests.support.shell import ROOT


def copy_checkout(checkout):
    """As a clone under umask 077 would be, and with this checkout's .venv."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (checkout / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, checkout / name)
    (checkout / ".venv").mkdir()
    (checkout / ".venv/bin").symlink_to(Path(sys.executable).parent)
    (checkout / ".venv/installed").touch()
    subprocess.run(["chmod", "-R", "go-rwx", checkout], check=True)


def summary(report):
    cases = list(ElementTree.parse(report).iter("testcase")) if report.exists() else []
    passed = sum(len(case) == 0 for case in cases)
    engine = podman.podman("--version").split()[-1]
    compose = subprocess.check_output([COMPOSE.require(), "version", "--short"], text=True).strip()
    for package in COMPOSE.prefix.glob("conda-meta/docker-compose-*"):  # which calls itself "dev"
        compose = package.name.split("-")[2]
    images = ", ".join(
        f"{name} ({'a stand-in' if stand_ins.is_stand_in(name) else 'official'})"
        for name in stand_ins.STAND_INS
    )
    return (
        f"{passed} of {len(cases)} tests passed, with Compose {compose} on Podman {engine} "
        f"and no Docker engine; base images: {images}"
    )


parser = argparse.ArgumentParser("make test-containers", description=__doc__)
parser.add_argument("--pull", action="store_true", help="use the official base images")
arguments, for_pytest = parser.parse_known_args()
pytest = private_network_command(sys.executable, "-m", "pytest", "-m", "containers", "-v")
try:
    install_missing([*podman.PROGRAMS, RABBITMQ, REDIS, CHROMIUM, JAVAC])
    if not Path("/usr/share/java/amqp-client.jar").exists():
        subprocess.run(["apt-get", "update"], check=True)
        subprocess.run(["apt-get", "install", "-y", "librabbitmq-client-java"], check=True)
except ParlourError as error:
    sys.exit(str(error))
podman.configure()
if arguments.pull:
    podman.podman("pull", *map(stand_ins.full_name, stand_ins.STAND_INS))
stand_ins.make_missing()
with tempfile.TemporaryDirectory() as folder:
    checkout, report = Path(folder, "first checkout"), Path(folder, "report.xml")
    copy_checkout(checkout)
    print("Building the image here, since the tests have no network for pip", flush=True)
    podman.podman(
        "build", "--network=host", "--format=docker", "-f", "deploy/Dockerfile", ".", cwd=checkout
    )
    os.environ["PARLOUR_TEST_CHECKOUT"] = str(checkout)
    status = subprocess.call([*pytest, f"--junitxml={report}", "tests/containers", *for_pytest])
    print(summary(report))
sys.exit(status)
