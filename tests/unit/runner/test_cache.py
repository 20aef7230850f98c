"""Trimming the cache of copies and builds."""

import os

from parlour._system.cache import trim_cache

MB = 1 << 20


def build(cache, name, megabytes, when):
    """A build as it is left: its lock is older than its folder, and `.done` is newer."""
    (folder := cache / "builds" / name).mkdir(parents=True)
    (folder / "inner").mkdir()
    (folder / "inner/data").write_bytes(bytes(int(megabytes * MB)))
    for later, suffix in enumerate([".lock", "", ".done"]):
        folder.with_suffix(suffix).touch()
        os.utime(folder.with_suffix(suffix), (when + later, when + later))
    return folder


def kept(cache):
    return {path.name for path in cache.glob("*/*")}


def whole(*names):
    return {name + suffix for name in names for suffix in ("", ".lock", ".done")}


def test_the_oldest_go_and_a_build_goes_with_the_file_that_says_it_is_done(tmp_path):
    for number, name in enumerate("abc"):
        build(tmp_path, name, 0.9, 10 * number)
    trim_cache(tmp_path, 3 * MB)
    assert kept(tmp_path) == whole("a", "b", "c")
    trim_cache(tmp_path, 2 * MB)
    assert kept(tmp_path) == whole("b", "c")


def test_one_build_that_is_too_large_does_not_push_out_the_others(tmp_path):
    build(tmp_path, "small", 0.1, 10)
    build(tmp_path, "large", 2, 20)
    trim_cache(tmp_path, MB)
    assert kept(tmp_path) == whole("small")


def test_a_locked_folder_is_counted_and_deleted(tmp_path):
    folder = build(tmp_path, "locked", 2, 10)
    (folder / "inner").chmod(0)
    folder.chmod(0)
    trim_cache(tmp_path, MB)
    assert kept(tmp_path) == set()


def test_empty_files_take_room_too(tmp_path):
    folder = build(tmp_path, "many", 0, 10)
    for number in range(300):
        (folder / str(number)).touch()
    trim_cache(tmp_path, MB)
    assert kept(tmp_path) == set()


def test_a_link_is_not_followed(tmp_path):
    outside, cache = build(tmp_path / "outside", "other", 2, 10), tmp_path / "cache"
    (build(cache, "linking", 0, 10) / "link").symlink_to(outside)
    trim_cache(cache, MB)
    assert kept(cache) == whole("linking")
    trim_cache(cache, 0)
    assert (kept(cache), (outside / "inner/data").exists()) == (set(), True)


def test_a_cache_that_was_never_made_is_left_so(tmp_path):
    trim_cache(tmp_path / "cache", 0)
    assert not (tmp_path / "cache").exists()
