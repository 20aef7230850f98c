"""A Windows Python under Wine, with no compiler, into which its own pip installs Parlour."""

import os
import re
import runpy
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from parlour_ops.stack.local.programs import Program
from tests.packaging.sources import write_source_distribution
from tests.support.shell import ROOT

WINE = Program("wine", "wine", {"apt-get": "wine", "dnf": "wine"})
UV = Path(sys.executable).with_name("uv")
PYTHON_RELEASE = "3.11"
"""Later ones abort in their `_wmi` module under Wine 8."""
PYTHON = WINE.prefix / "python"
PACKAGES = PYTHON / "Lib/site-packages"
PIP_LOG = WINE.prefix / "pip.log"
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
    platform = "--python-platform", "windows", "--python-version", PYTHON_RELEASE
    libraries = "--only-binary", ":all:", "--requirement", ROOT / "pyproject.toml", "pip"
    run(UV, "pip", "install", "--quiet", *platform, "--target", PACKAGES, *libraries)
    for kernel in PACKAGES.glob("parlour*/**/*.pyd"):
        kernel.unlink()
    with chdir(ROOT):
        zig = runpy.run_path("setup.py")["ZIG"]
    _install_with_pip(zig)


def _install_with_pip(zig):
    """The build's requirements are downloaded first, so that Wine needs no network."""
    originals, wheels = WINE.prefix / "wheels", WINE.prefix / "adapted-wheels"
    download = "download", "--quiet", "--no-deps", "--platform", "win_amd64", "--dest"
    run(sys.executable, "-m", "pip", *download, wheels, "setuptools")
    run(sys.executable, "-m", "pip", *download, originals, zig)
    for wheel in originals.glob("ziglang-*.whl"):
        _adapt_to_wine(wheel, wheels / wheel.name, zig)
    pip = WINE.require(), PYTHON / "python.exe", "-m", "pip", "--isolated", "install", "--verbose"
    options = "--no-deps", "--force-reinstall", "--no-index", "--find-links", f"Z:{wheels}"
    with TemporaryDirectory() as folder:
        command = [*pip, *options, f"Z:{write_source_distribution(Path(folder))}"]
        done = subprocess.run(command, env=ENVIRONMENT, input=b"", capture_output=True, check=False)
    PIP_LOG.write_bytes(done.stdout + done.stderr)
    if done.returncode != 0:
        sys.exit(f"pip failed under Wine; see {PIP_LOG}")


def _adapt_to_wine(wheel, adapted, zig):
    """Copy zig's wheel, with a `zig.exe` that calls `ntfix.dll` in place of `ntdll.dll`."""
    with ZipFile(wheel) as original, ZipFile(adapted, "w") as copy:
        for name in original.namelist():
            content = original.read(name)
            if name == "ziglang/zig.exe":
                copy.writestr("ziglang/ntfix.dll", _build_ntfix(content, zig))
                content = content.replace(b"ntdll.dll\0", b"ntfix.dll\0")
            copy.writestr(name, content)


def _build_ntfix(program, zig):
    """Return a library that passes each call of `program` to ntdll, but for those of ntfix.c."""
    names = {name.decode() for name in re.findall(rb"\0((?:Nt|Rtl|Ldr)[A-Z]\w+)(?=\0)", program)}
    targets = {name: f"ntdll.{name}" for name in names}
    targets |= {"NtLockFile": "skip_lock", "NtUnlockFile": "skip_lock"}
    targets |= {"NtSetInformationFile": "set_information"}
    targets |= {"NtQueryAttributesFile": "query_attributes"}
    with TemporaryDirectory() as folder:
        run(UV, "pip", "install", "--quiet", "--python", sys.executable, "--target", folder, zig)
        exports = Path(folder, "ntfix.def")
        exports.write_text("\n".join(["EXPORTS", *map("=".join, targets.items())]))
        build = "cc", "-target", "x86_64-windows-gnu", "-shared", "-nostdlib", "-o", "ntfix.dll"
        sources = Path(__file__).with_name("ntfix.c"), exports, "-lntdll"
        cache = dict.fromkeys(("ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"), folder)
        run(Path(folder, "ziglang/zig"), *build, *sources, cwd=folder, env=ENVIRONMENT | cache)
        return Path(folder, "ntfix.dll").read_bytes()


def parlour_program(folder):
    """A script that stands for `parlour` there."""
    program = folder / "parlour"
    python = f'"{WINE.require()}" "{PYTHON}/python.exe"'
    program.write_text(f'#!/bin/sh\nexec {python} -m parlour_ops "$@"\n')
    program.chmod(0o755)
    return program
