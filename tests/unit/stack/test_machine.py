"""What a hall relies on in its home and on its machine."""

import os
import socket
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta

import msgspec
import psutil
import pytest

from parlour import ParlourError
from parlour._bots.sandbox import sandbox
from parlour._service.metrics import is_healthy
from parlour_ops.home import Home
from parlour_ops.stack import doctor, tls
from parlour_ops.stack.backup.last_backup import LastBackup
from parlour_ops.stack.layout import Exposure, Layout, load_layout, save_layout
from parlour_ops.stack.local.process_list import ProcessEntry, read_processes
from parlour_ops.stack.ports import Ports, Reservation, choose_ports, numbers
from parlour_ops.stack.service_settings import prepare_environment


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "home")


def test_a_process_is_known_across_a_step_of_the_clock_but_not_by_its_pid_alone(monkeypatch):
    entry, boot = ProcessEntry.of("test", os.getpid()), psutil.boot_time()
    monkeypatch.setattr(psutil._psplatform, "boot_time", lambda: boot + 3600)
    assert entry.is_alive
    assert not msgspec.structs.replace(entry, pid=1).is_alive


def test_the_first_releases_files_are_read(home):
    entry = {"name": "redis", "pid": os.getpid(), "born": psutil.Process().create_time()}
    home.write(home.folder("run") / "roll.json", msgspec.json.encode([entry]))
    home.write(home.path / "run/layout.json", '{"replicas":{},"exposure":null,"keep_days":9}')
    assert (read_processes(home)[0].is_alive, load_layout(home).keep_days) == (True, 9)
    home.write(home.path / "run/layout.json", '{"format":2}')
    with pytest.raises(ParlourError, match="a later Parlour"):
        load_layout(home)


def test_a_step_back_of_the_clock_does_not_make_a_dead_service_healthy(tmp_path):
    (tmp_path / "healthy").touch()
    os.utime(tmp_path / "healthy", (time.time() + 3600,) * 2)
    assert not is_healthy(tmp_path / "healthy")


def test_two_halls_get_different_ports_before_either_listens():
    with Reservation() as first, Reservation() as second:
        one, other = (choose_ports(Ports(*range(31_000, 31_007)), {}, it) for it in (first, second))
        assert len({*numbers(one).values(), *numbers(other).values()}) == 14
        with pytest.raises(ParlourError, match="give another --web-port"):
            choose_ports(None, {"web": one.web}, second)


@pytest.mark.parametrize(("hard", "raised"), [(1024, 1024), (4096, 4096)])
def test_the_limit_on_open_files_is_raised_as_far_as_it_goes(hard, raised):
    program = f"""
import resource
from parlour_ops.stack.local.open_files import raise_open_files, too_few_open_files
resource.setrlimit(resource.RLIMIT_NOFILE, (1024, {hard}))
print(too_few_open_files(raise_open_files()), resource.getrlimit(resource.RLIMIT_NOFILE)[0])
"""
    said = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert said.startswith(f"The limit of {raised:,} open files")
    assert said.split()[-1] == str(raised)


def test_the_gateway_never_acts_as_the_hall(monkeypatch, tmp_path):
    settings = {
        "PARLOUR_BROKER_URL": "amqp://parlour.hall:a@127.0.0.1:1/",
        "PARLOUR_WEB_ADDRESS": "127.0.0.1:1",
        "PARLOUR_HEALTH_FILE": str(tmp_path / "healthy"),
    }
    monkeypatch.setattr(os, "environ", settings)
    with pytest.raises(ParlourError, match="PARLOUR_VISITOR_PASSWORD"):
        prepare_environment("web")
    settings["PARLOUR_VISITOR_PASSWORD"] = "b"
    prepare_environment("web")
    assert settings["PARLOUR_BROKER_URL"] == "amqp://parlour.visitor:b@127.0.0.1:1/%2F"


def finding(home, check):
    [found] = [it for it in doctor.diagnose(home) if it.check == check]
    return f"{found.state}: {found.detail}"


@pytest.mark.parametrize(
    ("days", "host", "verdict"),
    [
        (90, "hall.test", "ok: it is for hall.test"),
        (10, "hall.test", "warning: it expires"),
        (-0.5, "hall.test", "fault: it expired"),
        (90, "other.test", "fault: it is not for other.test"),
    ],
)
def test_doctor_reads_the_certificate(home, monkeypatch, days, host, verdict):
    monkeypatch.setattr(tls, "LIFETIME", timedelta(days))
    pair = tls.certificate_files(home, Exposure("127.0.0.1", "hall.test"))
    save_layout(home, Layout(exposure=Exposure("127.0.0.1", host, *map(str, pair))))
    assert finding(home, "certificate").startswith(verdict)


def test_doctor_notices_an_old_backup_a_taken_port_and_a_full_disk(home, monkeypatch):
    home.save("last-backup.json", LastBackup(datetime.now(UTC) - timedelta(9)))
    assert finding(home, "backup").startswith("warning: the last is 9 days old; run")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        home.save("ports.json", Ports(broker=taken.getsockname()[1]))
        assert "is taken: free it, or give another --port" in finding(home, "ports")
    monkeypatch.setattr(doctor, "LOW_DISK_BYTES", 1 << 60)
    assert "play stops below 50 MB" in finding(home, "disk")


def test_doctor_gives_the_hosts_step_where_apparmor_bars_the_sandbox(home, monkeypatch, tmp_path):
    monkeypatch.setattr(sandbox, "_APPARMOR_SWITCH", switch := tmp_path / "switch")
    monkeypatch.setattr(doctor, "is_in_containers", lambda _: True)
    monkeypatch.setattr(doctor, "_CHECKS", {"sandbox": doctor._CHECKS["sandbox"]})
    assert finding(home, "sandbox").startswith("ok")
    switch.write_text("1\n")
    step = "on the host, run `sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`"
    assert step in finding(home, "sandbox")
