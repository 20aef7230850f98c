"""A Windows Python under Wine, with Parlour installed from a wheel that has no compiled part."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from parlour_ops.stack.local.programs import Program
from tests.support.shell import ROOT

WINE = Program("wine", "wine", {"apt-get": "wine", "dnf": "wine"})
UV = Path(sys.executable).with_name("uv")
PYTHON_RELEASE = "3.11"
"""Later ones abort in their `_wmi` module under Wine 8."""
PYTHON = WINE.prefix / "python"
ENVIRONMENT = {
    **{key: value for key, value in os.environ.items() if not key.startswith("PYTHON")},
    "WINEPREFIX": str(WINE.prefix / "drive"),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml=",  # NumPy needs Microsoft's C library
}


def run(*words, **options):
    subprocess.run(list(map(str, words)), check=True, **{"env": ENVIRONMENT, **options})


def install():
    if not (PYTHON / "python.exe").exists():
        create = "micromamba", "create", "-qy", "-p", PYTHON, "--platform", "win-64"
        run(*create, "--override-channels", "-c", "conda-forge", f"python={PYTHON_RELEASE}")
    if not Path(ENVIRONMENT["WINEPREFIX"]).exists():
        run(WINE.require(), "winecfg", "-v", "win10")
    source = WINE.prefix / "source"
    shutil.rmtree(source, ignore_errors=True)
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, source / name)
    run(UV, "build", "--quiet", "--wheel", source, env=ENVIRONMENT | {"CC": "false"})
    [wheel] = source.glob("dist/*-py3-none-any.whl")
    platform = "--python-platform", "windows", "--python-version", PYTHON_RELEASE
    target = "--target", PYTHON / "Lib/site-packages", "--reinstall-package", "parlour"
    run(UV, "pip", "install", "--quiet", "--only-binary", ":all:", *platform, *target, wheel)


def parlour_program(folder):
    """A script that stands for `parlour` there."""
    program = folder / "parlour"
    python = f'"{WINE.require()}" "{PYTHON}/python.exe"'
    program.write_text(f'#!/bin/sh\nexec {python} -m parlour_ops "$@"\n')
    program.chmod(0o755)
    return program
