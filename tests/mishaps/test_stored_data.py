"""Mishaps to the data of a hall that is down. These need Redis alone."""

import gzip
import io
import signal

import pytest

from parlour import ParlourError
from parlour_ops.home import Home
from parlour_ops.stack.backup import backups, restoring
from parlour_ops.stack.layout import Layout
from parlour_ops.stack.local import control
from parlour_ops.stack.local.process_list import read_processes
from parlour_ops.stack.local.standalone_redis import standalone_redis
from parlour_ops.stack.servers import Servers
from tests.support.mishaps import damage_in_the_middle
from tests.support.shell import ROOT, wait_for

SAMPLE = ROOT / "tests/samples/format-1/hall.backup"


def restore(home, replace=False):
    said = []
    restoring.restore(
        home, io.BytesIO(SAMPLE.read_bytes()), Servers(), replace=replace, say=said.append
    )
    return said


def keys(home):
    with backups.local_store(home) as store:
        return {key for key in store.scan_iter() if store.ttl(key) == -1}


@pytest.fixture
def home(shell):
    home = Home(shell.folder / "home")
    restore(home)
    return home


def test_damaged_data_is_set_aside_by_a_restore(home):
    before = keys(home)
    damaged = damage_in_the_middle(home.path / "redis/appendonlydir")
    with pytest.raises(ParlourError, match=r"is damaged; `parlour restore FILE --replace`"):
        restore(home)
    [said] = restore(home, replace=True)
    [aside] = home.path.glob("redis.2*/appendonlydir/*.incr.aof")
    assert (str(aside.parents[1]) in said, aside.read_bytes(), keys(home)) == (
        True,
        damaged,
        before,
    )


def test_a_lost_manifest_is_rebuilt(home):
    before = keys(home)
    (home.path / "redis/appendonlydir/appendonly.aof.manifest").unlink()
    assert keys(home) == before != set()


@pytest.mark.parametrize(
    ("lost", "cause"),
    [
        (["*.incr.aof"], "lacks appendonly.aof.1.incr.aof"),
        (["*.manifest", "*.base.*"], "the list of its files"),
        (["*"], "is gone"),
    ],
)
def test_a_hall_does_not_start_on_missing_data(home, lost, cause):
    for pattern in lost:
        for path in home.path.glob(f"redis/appendonlydir/{pattern}"):
            path.unlink()
    with pytest.raises(ParlourError, match=cause):
        control.start(home, Layout(), print)
    assert read_processes(home) == []


def test_no_second_redis_opens_the_data(home, shell):
    with standalone_redis(home, home.path / "redis"):
        home.forget("run/standalone.json")  # so that nothing but the lock knows of it
        assert "another Redis is using" in shell.refusal("backup", "hall.backup")
    assert list(shell.folder.glob("hall.backup*")) == []


@pytest.mark.long
@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM, signal.SIGKILL])
def test_a_backup_that_is_ended_leaves_no_file_and_no_redis(home, shell, number):
    with backups.local_store(home) as store:  # enough to take a while
        store.eval("for n = 1, 200000 do redis.call('SET', n, n) end", 0)
    backup = shell.start("backup", "hall.backup")
    [server] = wait_for(lambda: read_processes(home, "run/standalone.json"))
    backup.send_signal(number)
    backup.communicate()
    if number == signal.SIGKILL:
        control.stop(home)
    else:
        assert list(shell.folder.glob("hall.backup*")) == []
    assert (server.is_alive, (shell.folder / "hall.backup").exists()) == (False, False)


def test_a_restore_that_is_interrupted_early_says_that_nothing_changed(home, shell):
    before, lines = keys(home), gzip.decompress(SAMPLE.read_bytes())
    filler = b'{"key":"filler","kind":"list","words":["AA=="]}\n' * 100_000
    (shell.folder / "large.backup").write_bytes(gzip.compress(lines + filler))
    restoring = shell.start("restore", "large.backup", "--replace")
    wait_for(lambda: read_processes(home, "run/standalone.json"))
    restoring.send_signal(signal.SIGTERM)
    assert "nothing was restored" in restoring.communicate()[0]
    assert (keys(home), list(home.path.glob("redis.*"))) == (before, [])
