"""`make` installs again when a kernel's source has changed, and only then."""

import os
import shutil
import subprocess

from tests.support.shell import ROOT


def test_a_change_to_any_kernel_is_built(tmp_path):
    sources = [
        path.relative_to(ROOT)
        for root in ("shared", "services")
        for path in (ROOT / root).rglob("*.[ch]")
    ]
    assert any("solver" in source.parts for source in sources)
    shutil.copy(ROOT / "Makefile", tmp_path)
    for name in (*sources, "pyproject.toml", ".venv/bin/pip", ".venv/installed"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    for path in tmp_path.rglob("*"):
        os.utime(path, (1000, 1000))

    def would_install():
        command = ["make", "--question", "install", "PYTHON=python3"]
        return subprocess.run(command, cwd=tmp_path, check=False).returncode == 1

    assert not would_install()
    for source in {source.parent / source.suffix: source for source in sources}.values():
        os.utime(tmp_path / source, (2000, 2000))
        assert would_install(), source
        os.utime(tmp_path / source, (1000, 1000))
    # A header cannot be deleted without a change to the files that include it.
    for source in {source.parent: source for source in sources if source.suffix == ".c"}.values():
        (tmp_path / source).unlink()
        assert would_install(), source
        os.utime(tmp_path / source.parent, (1000, 1000))
