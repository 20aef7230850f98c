import subprocess
import sys

import psutil
import pytest

from parlour_poker.evaluator import table_file as _table_file
from parlour_poker.evaluator import tables as _tables


@pytest.fixture(scope="module")
def tables():
    return _tables.generate()


@pytest.fixture
def file(tmp_path, monkeypatch, tables):
    monkeypatch.setenv("PARLOUR_CACHE", str(tmp_path / "a cache"))
    monkeypatch.setattr(_tables, "generate", lambda: tables)
    return _table_file.path()


def python(code):
    return subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True)


def test_the_file_is_small_and_mapped_read_only(file, tables):
    views = _table_file.load()
    assert [bytes(view) for view in views] == [table.tobytes() for table in tables]
    assert file.stat().st_size <= 256_000
    assert all(view.readonly for view in views)
    if psutil.LINUX:
        maps = psutil.Process().memory_maps(grouped=False)
        assert {each.perms for each in maps if each.path == str(file)} == {"r--s"}


def test_a_change_to_the_tables_needs_a_new_version(file):
    _table_file.load()
    _, version, checksum = _table_file._HEADER.unpack_from(file.read_bytes())
    assert (version, checksum) == (1, 0x148D0597)


@pytest.mark.parametrize(
    "damage",
    [
        lambda sound: b"",
        lambda sound: sound[:10],
        lambda sound: sound[:-2],
        lambda sound: sound + b"\0\0",
        lambda sound: sound[:8] + b"\7" + sound[9:],
        lambda sound: sound[:99_999] + bytes([sound[99_999] ^ 1]) + sound[100_000:],
    ],
    ids=["empty", "no header", "cut short", "too long", "other version", "one bit"],
)
def test_a_damaged_file_is_rebuilt(file, damage):
    _table_file.load()
    sound = file.read_bytes()
    file.write_bytes(damage(sound))
    _table_file.load()
    assert file.read_bytes() == sound


def test_the_tables_stay_in_memory_where_no_file_can_be_written(file, tables):
    file.parent.write_text("a file where the folder should be")
    assert [bytes(view) for view in _table_file.load()] == [table.tobytes() for table in tables]


def test_processes_that_start_at_once_share_one_file(file):
    code = """if True:
        import parlour_poker, parlour_poker.evaluator.table_file as file
        print(parlour_poker.eval5("Ks 4h 4d Kc 4s"), file.path().stat().st_ino)
    """
    outputs = [process.communicate()[0] for process in [python(code) for _ in range(4)]]
    assert outputs == [f"288 {file.stat().st_ino}\n"] * 4
    assert {each.suffix for each in file.parent.iterdir()} <= {".bin", ".lock"}


def test_the_evaluator_loads_neither_numpy_nor_the_broker_client(file):
    _table_file.load()
    code = "import sys, parlour_poker; parlour_poker.eval7(range(7)); print(*sys.modules)"
    loaded = set(python(code).communicate()[0].split())
    assert "parlour_poker.evaluator.table_file" in loaded
    assert not loaded & {"numpy", "aio_pika", "asyncio", "msgspec", "parlour"}
