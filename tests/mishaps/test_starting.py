"""Mishaps that need a hall of their own."""

import asyncio
import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import AsyncExitStack, ExitStack
from pathlib import Path

import msgspec
import pytest
from yarl import URL

from parlour import ParlourError
from parlour.client import Client
from parlour_ops.stack.health import brokers_open_files
from parlour_ops.stack.local.open_files import WANTED_OPEN_FILES
from parlour_ops.stack.local.plan import _rabbitmq, local_servers
from parlour_ops.stack.local.process_list import alive_processes, read_processes
from parlour_ops.stack.ports import numbers
from parlour_ops.stack.servers import format_settings
from tests.support.hall import Hall
from tests.support.mishaps import damage_in_the_middle, play_across
from tests.support.shell import wait_for

pytestmark = [pytest.mark.long, pytest.mark.timeout(600)]

FEW = "--only", "tables,bots,dominoes"
STEPPED_CLOCK = """
import psutil
boot = psutil.boot_time()
psutil._psplatform.boot_time = lambda: boot + 2.5
"""


@pytest.fixture
def own(tmp_path):
    hall = Hall(tmp_path)
    yield hall
    hall.__exit__()


def with_limit(hall, words):
    """A script that runs `parlour` under `ulimit`."""
    script = hall.shell.folder / "limited"
    script.write_text(f'#!/bin/sh\nulimit {words}\nexec "{hall.shell.program}" "$@"\n')
    script.chmod(0o755)
    return script


async def test_a_stepped_clock_and_a_killed_supervisor_stop_nothing(own):
    own.shell.run("up", *FEW)
    members = read_processes(own.home)

    def mishaps():
        own.shell.write("sitecustomize.py", STEPPED_CLOCK)
        own.shell.environment["PYTHONPATH"] = str(own.shell.folder)
        own.shell.run("status")
        own.shell.run("up")
        own.signal("supervisor")
        assert "lost its supervisor" in own.shell.run("backup", "hall.backup").stderr
        assert [it.name for it in members if not it.is_alive] == ["supervisor"]
        assert "run `parlour up`" in own.shell.refusal("status")

    await play_across(own, mishaps)
    own.shell.run("down")
    assert not any(it.is_alive for it in members)


async def test_options_outlast_a_reboot_and_lost_files_are_rebuilt(own):
    public = "--listen", "127.0.0.1", "--public-host", "localhost"
    own.shell.run("up", *FEW, *public)
    url = own.shell.run("account", "add", "ann").stdout.strip()

    def reboot():
        for name in reversed(own.process_names()):
            own.signal(name)
        wait_for(lambda: not alive_processes(own.home))
        for name in ("run/roll.json", "run/layout.json", "ports.json", "player.json"):
            (own.home.path / name).write_text("")
        (own.home.path / "secrets.json").unlink()
        (own.home.path / "redis/appendonlydir/appendonly.aof.manifest").unlink()
        assert "parlour up" in own.shell.refusal("status")
        said = own.shell.run("up").stdout
        assert all(it in said for it in (" ".join(public), "secrets.json was lost", "rebuilt"))

    await play_across(own, reboot)
    own.shell.run("table", "list", "--url", url)
    assert "stop it first" in own.shell.refusal("up", "--unset", "listen")
    own.shell.run("down")
    assert (
        "in force: --only bots,dominoes,tables\n" in own.shell.run("up", "--unset", "listen").stdout
    )


def test_halls_that_start_at_once_share_no_port_and_a_port_comes_back(own, tmp_path):
    second, wanted = Hall(tmp_path / "second"), own.ports
    second.shell.folder = tmp_path
    shutil.copy(own.home.path / "ports.json", second.home.path)
    with ExitStack() as stack:
        stack.push(second)
        starts = [it.shell.start("up", "--only", "tables") for it in (own, second)]
        said = "".join(start.communicate()[0] for start in starts)
        assert [start.returncode for start in starts] == [0, 0], said
        assert not set(numbers(own.ports).values()) & set(numbers(second.ports).values())
        assert f"Port {wanted.broker} is taken" in said
        assert "refuses" not in own.log("tables") + second.log("tables")
        holder, moved = (own, second) if own.ports.broker == wanted.broker else (second, own)
        moved.shell.run("down")
        assert "--unset port" in moved.shell.refusal("up", "--port", wanted.broker)
        holder.shell.run("down")
        moved.shell.run("up")
        assert URL(moved.url).port == wanted.broker


def test_damage_is_explained_and_a_restore_outlasts_ctrl_c(own):
    own.shell.run("up", "--only", "tables")
    own.shell.run("account", "add", "ann")
    own.shell.run("backup", "hall.backup")
    own.shell.run("down")
    damage_in_the_middle(own.home.path / "redis/appendonlydir")
    assert "is damaged; `parlour restore FILE --replace`" in own.shell.refusal("up")
    own.shell.run("restore", "hall.backup", "--replace")
    own.shell.run("up")
    own.shell.run("account", "add", "latecomer")
    [supervisor] = [it for it in read_processes(own.home) if it.name == "supervisor"]
    restoring = own.shell.start("restore", "hall.backup", "--replace")
    wait_for(lambda: not supervisor.is_alive)
    restoring.send_signal(signal.SIGINT)
    said = restoring.communicate()[0]
    assert ("Finishing" in said, said.endswith("Restored.\n")) == (True, True), said
    assert own.shell.run("account", "list").stdout == "ann\n"


async def test_open_files_are_raised_and_running_out_is_explained(own):
    def up(limit):
        start = own.shell.start("up", "--only", "tables", program=with_limit(own, limit))
        return start.communicate()[0]

    assert "open files" not in up("-Sn 1024")
    assert brokers_open_files(own.home)[1] == WANTED_OPEN_FILES
    own.shell.run("down")
    assert "The limit of 256 open files allows about 156 connections" in up("-n 256")
    async with AsyncExitStack() as connections:
        with pytest.raises(ParlourError, match="out of open files"):  # noqa: PT012
            for _ in range(256):
                await connections.enter_async_context(Client(own.url))
        refusal = await asyncio.to_thread(own.shell.refusal, "status")
    assert "limit of 256 open files" in refusal


async def test_a_hall_runs_on_servers_that_someone_else_runs(own, tmp_path):
    own.shell.run("up", "--only", "tables")
    for name in ("supervisor", "tables"):  # which leaves two plain servers
        own.signal(name)
    servers = local_servers(own.home, own.ports)
    settings = {key: value for key, value in servers.settings().items() if key.endswith("URL")}
    guest = Hall(tmp_path / "guest")
    guest.shell.folder = tmp_path
    wrong = format_settings(settings).replace(own.home.secrets().broker, "wrong")
    assert "refuses" in guest.shell.refusal("up", "--servers", guest.shell.write("it.env", wrong))
    guest.shell.run("up", *FEW, "--servers", guest.shell.write("it.env", format_settings(settings)))
    with guest:
        assert alive_processes(guest.home) == {"supervisor", "tables", "bots", "dominoes"}

        def round_trip():
            guest.shell.run("backup", "hall.backup")
            assert "former data" in guest.shell.run("restore", "hall.backup", "--replace").stdout
            wait_for(lambda: "was restored" in guest.log("dominoes"))

        await play_across(guest, round_trip)
        own.redis.config_set("appendfsync", "everysec")
        findings = json.loads(guest.shell.run("doctor", "--json", status=1).stdout)["findings"]
        assert "`appendfsync always`" in str(findings)

        guest.shell.environment |= settings
        by_hand = guest.shell.start("serve", "Tarot")
        assert '"started"' in by_hand.stdout.readline()
        assert guest.shell.json_lines("play", "tarot", "--stack")[0]["ejections"] == []
        by_hand.terminate()
        assert by_hand.wait() == 0


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_a_rabbitmq_cluster_is_refused_at_the_start(own, tmp_path):
    own.shell.run("up", "--only", "tables")
    guest = Hall(tmp_path / "guest")
    guest.shell.folder = tmp_path
    ports = msgspec.structs.replace(guest.ports, epmd=own.ports.epmd)
    guest.home.renew_secrets()
    _, second = _rabbitmq(guest.home, ports, None)
    with Path(second.environment["RABBITMQ_CONFIG_FILE"]).open("a") as configuration:
        configuration.write("cluster_formation.peer_discovery_backend = classic_config\n")
        configuration.write("cluster_formation.classic_config.nodes.1 = parlour@localhost\n")
    [cookie] = own.home.path.glob("rabbitmq-*/.erlang.cookie")
    joining = {"RABBITMQ_NODENAME": "second@localhost", "HOME": str(cookie.parent)}
    servers = local_servers(own.home, own.ports)
    settings = {key: value for key, value in servers.settings().items() if key.endswith("URL")}
    guest.shell.write("it.env", format_settings(settings))
    node = subprocess.Popen(second.command, env=os.environ | second.environment | joining)
    try:
        wait_for(lambda: is_listening(ports.broker), 120)
        assert "cluster of 2 nodes" in guest.shell.refusal("up", "--servers", "it.env")
        guest.shell.environment |= servers.settings()
        assert "cluster of 2 nodes" in guest.shell.refusal("serve", "tables")
    finally:
        node.kill()
        node.wait()
