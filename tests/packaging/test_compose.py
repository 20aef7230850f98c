"""No engine is needed: compose only reads its files, which are held to `parlour up`."""

import shutil
import subprocess

import pytest
import yaml
from yarl import URL

from parlour_ops.home import Home
from parlour_ops.stack.compose.compose_files import write_environment, write_options
from parlour_ops.stack.compose.compose_state import ComposeState, is_in_containers, load_state
from parlour_ops.stack.layout import Layout
from parlour_ops.stack.local.open_files import WANTED_OPEN_FILES
from parlour_ops.stack.local.plan import NO_BUSY_WAITING, plan
from parlour_ops.stack.options import revise
from parlour_ops.stack.ports import USUAL_PORTS
from parlour_ops.stack.services import service_names
from tests.support.programs import COMPOSE
from tests.support.shell import ROOT, Shell


def compose_config(settings):
    command = [COMPOSE.require(), "--env-file", settings, "config"]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


def configured(home, **options):
    state = ComposeState("parlour", str(ROOT), revise(Layout(), options))
    write_environment(home, state)
    write_options(home, state)
    done = compose_config(home.path / "compose.env")
    assert done.returncode == 0, done.stderr
    return yaml.safe_load(done.stdout)["services"]


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "Zoë's $home")


@pytest.fixture
def containers(home):
    return configured(home)


def apart_from_addresses(environment):
    return {
        key: (URL(value).scheme, URL(value).user, URL(value).password) if "://" in value else value
        for key, value in environment.items()
        if not key.endswith(("_FILE", "_ADDRESS", "DATABASE_URL"))
    }


def test_compose_runs_the_commands_and_settings_that_up_does(home, containers):
    local = {process.name: process for process in plan(home, USUAL_PORTS)}
    assert containers.keys() == local.keys() - {"epmd"} | {"postgres"}
    for name in service_names():
        container, process = containers[name], local[name]
        assert container["command"] == ["parlour", *process.command[-2:]]
        assert container["environment"].keys() == process.environment.keys()
        assert apart_from_addresses(container["environment"]) == apart_from_addresses(
            process.environment
        )
    for name in ("rabbitmq", "redis"):
        lines = (ROOT / f"deploy/parlour_ops/stack/local/{name}.conf").read_text().splitlines()
        settings = containers[name]["environment"].pop("PARLOUR_SETTINGS").splitlines()
        assert settings == [line for line in lines if not line.startswith("#")]
    broker = containers["rabbitmq"]["environment"]
    assert broker.pop("RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS") == NO_BUSY_WAITING
    assert broker.items() <= local["rabbitmq"].environment.items()


def test_containers_are_checked_unprivileged_and_keep_redis_private(containers):
    assert all("start_period" in it["healthcheck"] for it in containers.values())
    assert all("user" in it or it["image"] == "parlour-tables" for it in containers.values())
    assert "\nUSER parlour\n" in (ROOT / "deploy/Dockerfile").read_text()
    assert "ports" not in containers["redis"] | containers["postgres"]
    assert {it["ulimits"]["nofile"]["soft"] for it in containers.values()} == {WANTED_OPEN_FILES}
    mounts = [mount for it in containers.values() for mount in it.get("volumes", [])]
    assert {mount["type"] for mount in mounts} == {"volume"}


def test_only_tls_is_published_to_other_machines(home):
    containers = configured(home, listen="0.0.0.0", share=True, **{"public-host": "hall.test"})
    published = {
        (name, port["target"]): port["host_ip"]
        for name, container in containers.items()
        for port in container.get("ports", [])
    }
    assert published.pop(("rabbitmq", 5672)) == "127.0.0.1"
    assert published.keys() == {("rabbitmq", 5671), ("redis", 6380), ("web", 8080)}
    assert containers["web"]["environment"]["PARLOUR_TLS_CERT"]


def test_a_database_that_is_named_takes_the_place_of_the_container(home):
    containers = configured(home, database=(url := "postgresql://hall:pa$$@db.test/hall"))
    assert "postgres" not in containers
    named = {name: it["environment"].get("PARLOUR_DATABASE_URL") for name, it in containers.items()}
    assert {name for name in named if named[name]} == {"arena", "runner", "tables"}
    assert named["tables"].replace("$$", "$") == url


def test_there_are_no_default_passwords():
    assert "make compose-up" in compose_config("/dev/null").stderr


def first_releases_home(home):
    home.write(home.path / "compose.env", "PARLOUR_PORT=5673\nPARLOUR_WEB_PORT=8081\n")


def test_a_home_of_the_first_release_keeps_its_ports(home):
    first_releases_home(home)
    ports = load_state(home).own_ports
    assert (ports.broker, ports.web, is_in_containers(home)) == (5673, 8081, True)


@pytest.mark.parametrize(
    ("volumes", "is_old", "project"),
    [
        ("", False, "parlour"),
        ("shop_redis", False, "parlour"),
        ("myhall_redis parlour_redis", False, "myhall"),
        ("myhall_redis", True, "myhall"),
        ("renamed_redis", True, None),
    ],
)
def test_the_volumes_of_the_first_release_are_found(home, tmp_path, volumes, is_old, project):
    checkout, docker = tmp_path / "My Hall", tmp_path / "docker"
    (checkout / "deploy/parlour_ops").mkdir(parents=True)
    shutil.copy(ROOT / "docker-compose.yml", checkout)
    docker.write_text(f'#!/bin/sh\n[ "$1" = volume ] && echo {volumes} || echo "$@"\n')
    docker.chmod(0o755)
    shell = Shell(checkout, home.path)
    shell.environment["PATH"] = str(tmp_path)
    if is_old:
        first_releases_home(home)
    if project is None:
        assert "COMPOSE_PROJECT_NAME once, to whichever it was of renamed" in shell.refusal(
            "compose", "ps"
        )
    else:
        passed = shell.run("compose", "exec", "-T", "web", "--help").stdout
        assert passed == f"compose --env-file {home.path}/compose.env exec -T web --help\n"
        assert f"COMPOSE_PROJECT_NAME='{project}'" in (home.path / "compose.env").read_text()
