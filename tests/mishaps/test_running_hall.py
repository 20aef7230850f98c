"""Mishaps that the shared hall recovers from."""

import json
import os
import signal
import subprocess
import time
import urllib.error
import urllib.request
from pathlib import Path

import psutil
import pytest
from yarl import URL

from parlour.messages.accounts import AccountsListed, ListAccounts
from parlour.messages.tables import ListTables, TablesListed
from parlour_ops import hall as asking
from parlour_ops.stack.local import control, supervisor
from parlour_ops.stack.local.plan import plan
from parlour_ops.stack.local.process_list import read_processes
from tests.support.mishaps import play_across
from tests.support.plain import connect
from tests.support.shell import wait_for

SLOW = "import time\ndef play(turn):\n    time.sleep(0.01)\n    return turn.default"
TOURNAMENT = """
game = "dominoes"
deals = 1000
sandbox = false
entrants = ["slow.py", "random", "heuristic", "other.py"]
[options]
deals = 1
"""
ALARMS = {
    "disk": ("set_disk_free_limit", "1000000GB", "50MB"),
    "memory": ("set_vm_memory_high_watermark", "0.000001", "0.6"),
}


def health_codes(hall):
    def code(address):
        try:
            with urllib.request.urlopen(f"http://{address}/health") as response:
                return response.status
        except urllib.error.HTTPError as error:
            return error.code

    groups = json.loads((hall.home.path / "metrics.json").read_text())
    return {code(group["targets"][0]) for group in groups}


def rabbitmqctl(hall, *words):
    targets = (hall.home.path / "metrics.json").read_bytes()
    [broker] = [it for it in plan(hall.home, hall.ports) if it.name == "rabbitmq"]
    hall.home.write(hall.home.path / "metrics.json", targets)
    program = Path(broker.command[0]).with_name("rabbitmqctl")
    subprocess.run([program, *words], env=os.environ | broker.environment, check=True)


@pytest.mark.long
@pytest.mark.parametrize("resource", ["memory", "disk"])
async def test_an_alarm_is_named_and_loses_nothing(hall, resource):
    """It also guards the use of aiormq's handlers, which are not part of its interface."""
    command, too_strict, usual = ALARMS[resource]
    cause = f"RabbitMQ is low on {resource}"

    def alarm():
        rabbitmqctl(hall, command, too_strict)
        try:
            status, doctor = hall.shell.start("status"), hall.shell.start("doctor", "--json")
            wait_for(lambda: health_codes(hall) == {503})
            assert all(cause in hall.log(name) for name in ("tables", "tarot", "bots", "web"))
            assert cause in status.communicate()[0].splitlines()[-1]
            findings = json.loads(doctor.communicate()[0].splitlines()[-2])["findings"]
            assert [it["check"] for it in findings if cause in it["detail"]] == ["hall", "alarms"]
        finally:
            rabbitmqctl(hall, command, usual)

    await play_across(hall, alarm)
    wait_for(lambda: health_codes(hall) == {200})


@pytest.mark.parametrize(
    ("words", "number"),
    [
        ("play dominoes --bot slow.py --option deals=1 --games 1000 --stack", signal.SIGHUP),
        ("tournament run hangup.toml --stack", signal.SIGHUP),
        *(
            pytest.param(words, signal.SIGTERM, marks=pytest.mark.long)
            for words in (
                "play dominoes --bot slow.py --option deals=1 --games 1000 --stack",
                "tournament run terminated.toml --stack",
            )
        ),
    ],
)
def test_a_command_that_is_ended_takes_its_guests_with_it(hall, words, number):
    def guests():
        names = asking.ask(hall.url, ListAccounts(), AccountsListed).names
        return {name for name in names if name.startswith("slow")}

    before, is_tournament = guests(), words.startswith("tournament")
    for name in ("slow.py", "other.py"):
        hall.shell.write(name, SLOW)
    if is_tournament:
        hall.shell.write(words.split()[2], TOURNAMENT)
    command = hall.shell.start(*words.split())
    [guest] = wait_for(lambda: guests() - before)
    wait_for(lambda: hall.has_counted(guest))
    children = psutil.Process(command.pid).children(recursive=True)
    command.stdout.close()  # as a closed terminal does
    command.send_signal(number)
    command.wait()
    assert (guests(), children != []) == (before, True)
    wait_for(lambda: not any(it.is_running() and it.status() != "zombie" for it in children))
    if is_tournament:
        hall.shell.run("tournament", "cancel", words.split()[2], "--stack")


def test_the_supervisor_rotates_its_log_and_rewrites_its_list(hall):
    before, log = read_processes(hall.home), hall.home.path / "logs/supervisor.log"
    os.truncate(log, supervisor.MAX_LOG_BYTES + 1)
    wait_for(lambda: log.stat().st_size < 1000)
    assert log.with_suffix(".old").stat().st_size > supervisor.MAX_LOG_BYTES
    (hall.home.path / "run/roll.json").write_text("")
    assert control.is_running(hall.home)
    (hall.home.path / "spare/roll.json").write_text("")
    wait_for(lambda: read_processes(hall.home) == before)


def test_a_replica_that_died_before_a_step_back_of_the_clock_lapses(hall):
    hall.redis.zadd("replicas", {"tarot.dead": time.time() + 3600})
    wait_for(lambda: hall.redis.zscore("replicas", "tarot.dead") is None, 30)


def test_urls_name_the_virtual_host_and_old_ones_still_work(hall):
    url = hall.shell.run("account", "add", "Vera Host").stdout.strip()
    assert URL(url).raw_path == "/%2F"
    for each in (url, url.removesuffix("%2F")):
        asking.ask(each, ListTables(), TablesListed)
        with connect(each) as connection:
            assert connection._impl.params.heartbeat == 60


@pytest.mark.long
async def test_a_blocking_client_may_think_for_half_a_minute(hall):
    with connect((await hall.account())[1]) as connection:
        time.sleep(30)
        assert connection.channel().is_open
