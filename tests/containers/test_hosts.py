"""A hall of local processes on two hosts, and a student on a third."""

import sys
from pathlib import Path
from random import Random

import pytest

from parlour.messages.operations import GetStatus, StatusFound
from parlour_ops import hall as asking
from tests.chaos.faults import inflict, schedule
from tests.chaos.run import run
from tests.chaos.two_hosts import PARLOUR, TwoHosts
from tests.support.browsing import sign_in_and_move
from tests.support.mishaps import play_across
from tests.support.network import Host
from tests.support.programs import CHROMIUM, JAVAC
from tests.support.shell import EXAMPLES, Shell, wait_for

pytestmark = [pytest.mark.containers, pytest.mark.timeout(900)]

JAVA = """
public class Connect {
    public static void main(String[] arguments) throws Exception {
        var factory = new com.rabbitmq.client.ConnectionFactory();
        factory.setUri(arguments[0]);
        try (var connection = factory.newConnection()) {
            System.out.println(connection.isOpen());
        }
    }
}
"""


@pytest.fixture(scope="module")
def hosts(tmp_path_factory):
    with TwoHosts(tmp_path_factory.mktemp("hosts")) as hosts:
        yield hosts


def tables_held(hosts):
    replicas = asking.ask(hosts.url, GetStatus(), StatusFound).replicas
    return sorted(it.tables for it in replicas if it.service == "dominoes")


async def test_when_a_host_is_cut_off_the_other_takes_its_tables(hosts):
    def cut_off():
        wait_for(lambda: sum(tables_held(hosts)) == 8)
        assert tables_held(hosts)[-1] < 8
        hosts.host.cut_off()
        wait_for(lambda: tables_held(hosts) == [8])

    try:
        await play_across(hosts, cut_off, tables=8)
    finally:
        hosts.host.reconnect()
    wait_for(lambda: hosts.far.shell.run("status", status=None).returncode == 0, 120)


async def test_a_students_bot_and_browser_reach_the_hall(hosts, tmp_path):
    url = hosts.shell.run("account", "add", "Zoë O'Neil").stdout.strip()
    with Host(tmp_path / "student", 3) as student:
        shell = Shell(tmp_path, tmp_path / "home", student.program(PARLOUR))
        shell.environment["PARLOUR_URL"] = url
        table = shell.run("table", "create", "dominoes", *["--bot", "random"] * 3).stdout.strip()
        shell.run("bot", "run", EXAMPLES / "counting.py", "--table", table)
        assert (await hosts.record(table)).ejections == []
        shell.program = student.program(sys.executable)
        assert shell.run(EXAMPLES / "plain_amqp.py", url, "dominoes").stdout.startswith("[")
        await sign_in_and_move(hosts.far.home.web_url(), url, student.program(CHROMIUM.require()))


def test_rabbitmqs_java_client_takes_an_accounts_url(hosts, tmp_path):
    jars = [Path("/usr/share/java", f"{it}.jar") for it in ("amqp-client", "slf4j-api")]
    (tmp_path / "Connect.java").write_text(JAVA)
    java = Shell(tmp_path, tmp_path / "home", JAVAC.require().with_name("java"))
    said = java.run("-cp", ":".join(map(str, jars)), "Connect.java", hosts.url).stdout
    assert said == "true\n"


async def test_a_short_run_of_faults_on_both_hosts_breaks_no_promise(hosts):
    faults = schedule(hosts, 9, Random(1), partition_every=3)

    async def inflict_faults(wires):
        await inflict(hosts, wires, faults, Random(1), print)
        return len(faults)

    findings = await run(hosts, 12, Random(1), inflict_faults, ["dominoes", "tarot", "holdem"])
    assert findings.games >= 12
    assert findings.breaches.total() == 0, str(findings)
