"""The real Dockerfile and compose file. The `containers` fixture serves any further test."""

import re
import sys
from pathlib import Path

import pytest
from yarl import URL

from parlour import game_names
from parlour_ops.stack.local.open_files import WANTED_OPEN_FILES
from tests.chaos.two_hosts import PARLOUR, join
from tests.containers.conftest import ContainerHall
from tests.containers.podman import podman
from tests.support.bots import SOURCES
from tests.support.browsing import sign_in_and_move
from tests.support.course import hand_in_all, write_terms
from tests.support.hall import Hall
from tests.support.mishaps import damage_in_the_middle, play_across
from tests.support.network import HUB, Host
from tests.support.programs import CHROMIUM
from tests.support.shell import EXAMPLES, ROOT, Shell, wait_for

pytestmark = [pytest.mark.containers, pytest.mark.timeout(1200)]
REDIS_CLI = "parlour compose exec -T redis redis-cli"


def replicas(hall, service):
    [status] = hall.shell.json_lines("status")
    return [it for it in status["replicas"] if it["service"] == service]


def data_folder(project="parlour"):
    mount = podman("volume", "inspect", "--format", "{{.Mountpoint}}", f"{project}_redis")
    return Path(mount, "appendonlydir")


def test_every_command_of_the_manual_runs(containers):
    blocks = re.findall(
        r"```sh\n(.*?)```", (ROOT / "docs/topics/containers.md").read_text(), re.DOTALL
    )
    lines = "".join(blocks).splitlines()
    assert (lines[0].startswith("make compose-up"), len(lines) > 10) == (True, True)
    for line in lines:
        containers.type(line)
    assert podman("volume", "ls", "--quiet") == ""


async def test_every_game_is_played_and_killed_containers_lose_nothing(containers, tmp_path):
    shell = containers.shell
    shell.environment["PARLOUR_PORT"] = "5999"
    assert "amqp://127.0.0.1:5999" in shell.run("compose", "up", "--scale", "dominoes=2").stdout
    del shell.environment["PARLOUR_PORT"]
    for game in game_names():
        assert shell.json_lines("play", game, "--stack")[0]["ejections"] == []
    await sign_in_and_move(containers.home.web_url(), (await containers.account())[1])
    assert len(replicas(containers, "dominoes")) == 2
    terms = write_terms(Shell(tmp_path, containers.home.path), 1)
    await hand_in_all(
        containers, {f"s{n}-": {it: SOURCES[it].encode()} for n, it in enumerate(SOURCES)}
    )
    [standings] = shell.json_lines("tournament", "run", tmp_path / terms, "--stack")
    assert [row["forfeits"] for row in standings["rows"] if row["name"][0] == "s"] == [{}] * 5
    limit = containers.type("parlour compose exec -T rabbitmq sh -c 'ulimit -n'")
    assert int(limit) == WANTED_OPEN_FILES

    def kill():
        for name in ("dominoes", "tables", "bots", "redis", "rabbitmq", "postgres"):
            containers.signal(name)
        containers.wait_until_ready()

    records = shell.run("records", "export").stdout
    await play_across(containers, kill, tables=4)
    assert shell.run("records", "export").stdout.startswith(records)
    rows = "psql -h 127.0.0.1 -U parlour postgres -Atc 'select count(*) from games'"
    assert int(containers.type(f"parlour compose exec -T postgres {rows}")) >= records.count("\n")
    assert "containers" in shell.refusal("up")


async def test_a_backup_restores_into_new_volumes_and_over_damaged_ones(containers, tmp_path):
    shell, backup = containers.shell, tmp_path / "hall.backup"
    shell.run("compose", "up", "--only", "tables,dominoes,bots,web")

    def move_to_new_volumes():
        shell.run("backup", backup)
        shell.run("compose", "down", "--volumes")
        shell.run("compose", "up")
        shell.run("restore", backup)

    await play_across(containers, move_to_new_volumes)
    wait_for(lambda: containers.type(f"{REDIS_CLI} exists records").strip() == "0")
    shell.run("backup", backup := tmp_path / "later.backup")
    accounts, records = (
        shell.run(*it).stdout for it in (("account", "list"), ("records", "export"))
    )
    late = shell.run("account", "add", "latecomer").stdout.strip()
    assert "--replace" in shell.refusal("restore", backup)
    inside = "docker compose run --rm --no-deps -T tables parlour restore --replace -"
    told = containers.type(f"{inside} < {backup}")
    assert "The former data is in" in told
    wait_for(lambda: "refuses" in shell.run("table", "list", "--url", late, status=None).stderr)
    containers.wait_until_ready()
    assert shell.run("account", "list").stdout == accounts

    shell.run("down")
    damage_in_the_middle(data_folder())
    assert "--replace" in shell.run("compose", "up", status=1).stderr.splitlines()[-1]
    assert "The former data is in" in shell.run("restore", backup, "--replace").stdout
    shell.run("compose", "up")
    assert shell.run("account", "list").stdout == accounts
    assert shell.run("records", "export").stdout == records != ""
    assert not (containers.home.path / "redis").exists()

    shell.run("down")
    podman("volume", "rm", "--force", "parlour_postgres")
    assert "not this hall's database" in shell.run("compose", "up", status=1).stderr

    shell.run("down")
    (data_folder() / "appendonly.aof.manifest").unlink()
    assert "not whole" in shell.run("compose", "up", status=1).stderr.splitlines()[-1]
    podman("volume", "rm", "--force", "parlour_redis")
    assert "is gone" in shell.refusal("compose", "up")


def test_old_volumes_serve_a_new_home_and_a_renamed_checkout(containers, tmp_path):
    """The first hall is named after its folder, as the first release's were."""
    only = "--only", "tables"
    containers.shell.environment["COMPOSE_PROJECT_NAME"] = "firstcheckout"
    containers.shell.run("compose", "up", *only)
    url = containers.shell.run("account", "add", "ann").stdout.strip()
    containers.shell.run("compose", "down")
    second = ContainerHall(tmp_path / "second")
    second.shell.run("compose", "up", *only)
    second.shell.run("table", "list", "--url", url)
    second.shell.run("compose", "down")
    checkout = second.shell.folder
    second.shell.folder = checkout.rename(checkout.with_name("renamed"))
    try:
        assert "firstcheckout_redis" in second.shell.run("compose", "up").stdout
        assert second.shell.run("account", "list").stdout == "ann\n"
    finally:
        second.shell.folder.rename(checkout)


async def test_a_class_and_a_second_host_reach_the_containers_over_tls(containers, tmp_path):
    here = "tables,bots,web"
    public = "--listen", HUB, "--public-host", HUB, "--share"
    containers.shell.run("compose", "up", *public, "--only", here)
    url = containers.shell.run("account", "add", "Zoë West").stdout.strip()
    assert (URL(url).scheme, URL(url).host) == ("amqps", HUB)
    with (
        Host(tmp_path / "far", 2) as far,
        join(far, containers.home.path / "servers.env", "--only", "dominoes"),
        Host(tmp_path / "student", 3) as student,
    ):
        python = Shell(tmp_path, tmp_path / "none", student.program(sys.executable))
        assert python.run(EXAMPLES / "plain_amqp.py", url, "dominoes").stdout.startswith("[")
        parlour = Shell(tmp_path, tmp_path / "none", student.program(PARLOUR))
        assert "dominoes" in parlour.run("records", "list", "--url", url).stdout
        await sign_in_and_move(containers.home.web_url(), url, student.program(CHROMIUM.require()))


async def test_containers_use_servers_that_run_elsewhere(containers, tmp_path):
    first = Hall(tmp_path)
    first.shell.run("up", "--listen", HUB, "--public-host", HUB, "--share", "--only", "tables,bots")
    with first:
        servers = first.home.path / "servers.env"
        containers.shell.run("compose", "up", "--servers", servers, "--only", "dominoes")
        assert containers.type("parlour compose ps --services").split() == ["dominoes"]
        await play_across(first, lambda: containers.signal("dominoes"))
        assert "where `tables` runs" in containers.shell.refusal("backup", tmp_path / "hall.backup")
        containers.shell.run("backup", tmp_path / "hall.backup", "--redis-only")


async def test_containers_can_keep_their_games_in_sqlite(containers):
    shell = containers.shell
    file = "--database", "sqlite:////var/lib/parlour/hall.sqlite"
    shell.run("compose", "up", *file, "--only", "tables,dominoes,bots")
    assert "postgres" not in containers.type("parlour compose ps --services").split()
    shell.run("play", "dominoes", "--stack")
    wait_for(lambda: containers.type(f"{REDIS_CLI} exists records").strip() == "0")
    records = shell.run("records", "export").stdout
    shell.run("down")
    shell.run("compose", "up")
    assert shell.run("records", "export").stdout == records != ""
