"""No Docker engine is needed: compose only reads its file, which is held to `parlour up`."""

import subprocess

import pytest
import yaml
from yarl import URL

from parlour_ops.commands.compose import write_environment
from parlour_ops.home import Home
from parlour_ops.stack.plan import NO_BUSY_WAITING, plan
from parlour_ops.stack.ports import USUAL_PORTS, free_port
from parlour_ops.stack.services import service_names
from tests.support.programs import COMPOSE
from tests.support.shell import ROOT, Shell


def compose_config(*words):
    command = [COMPOSE.require(), *words, "config"]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "home")


@pytest.fixture
def containers(home):
    write_environment(home)
    done = compose_config("--env-file", home.path / "compose.env")
    assert done.returncode == 0, done.stderr
    return yaml.safe_load(done.stdout)["services"]


def apart_from_addresses(environment):
    return {
        key: (URL(value).scheme, URL(value).user, URL(value).password) if "://" in value else value
        for key, value in environment.items()
        if not key.endswith(("_FILE", "_ADDRESS"))
    }


def test_compose_runs_the_commands_and_settings_that_up_does(home, containers):
    local = {process.name: process for process in plan(home, USUAL_PORTS)}
    assert containers.keys() == local.keys() - {"epmd"}
    for name in service_names():
        container, process = containers[name], local[name]
        assert container["command"] == ["parlour", *process.command[-2:]]
        assert container["environment"].keys() == process.environment.keys()
        assert apart_from_addresses(container["environment"]) == apart_from_addresses(
            process.environment
        )
    for name in ("rabbitmq", "redis"):
        assert f"deploy/parlour_ops/stack/{name}.conf" in str(containers[name]["volumes"])
    broker = containers["rabbitmq"]["environment"]
    assert broker.pop("RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS") == NO_BUSY_WAITING
    assert broker.items() <= local["rabbitmq"].environment.items()


def test_containers_are_checked_unprivileged_and_keep_redis_private(containers):
    assert all("healthcheck" in container for container in containers.values())
    assert all("user" in it or "build" in it for it in containers.values())
    assert "\nUSER parlour\n" in (ROOT / "deploy/Dockerfile").read_text()
    assert "ports" not in containers["redis"]


def test_there_are_no_default_passwords():
    assert "make compose-up" in compose_config().stderr


def test_compose_up_hands_docker_the_secrets_and_saves_the_operators_url(home, tmp_path):
    docker = tmp_path / "docker"
    docker.write_text('#!/bin/sh\necho "$@"\n')
    docker.chmod(0o755)
    closed = free_port(26_500)  # this docker starts nothing, so the hall will not answer
    home.write(home.path / "compose.env", f"PARLOUR_PORT={closed}\nPARLOUR_WEB_PORT={closed}\n")
    shell = Shell(ROOT, home.path)
    shell.environment["PATH"] = str(tmp_path)
    assert f"--env-file {home.path}/compose.env up" in shell.run("compose", "up").stdout
    assert home.secrets().operator in home.operator_url()
    assert home.operator_url_file.stat().st_mode & 0o077 == 0
    shell.run("compose", "down")
    assert not home.operator_url_file.exists()
