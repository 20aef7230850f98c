"""A Windows Python under Wine, with no compiler, into which its own pip installs Parlour."""

import os
import runpy
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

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
    """Return whether the kernels were built under Wine. If not, they are built on Linux."""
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
        setup = runpy.run_path("setup.py")
    _install_with_pip(setup["ZIG"])
    if any(PACKAGES.glob("parlour*/**/*.pyd")):
        return True
    _build_kernels_on_linux(setup)
    return False


def _install_with_pip(zig):
    """The build's requirements are downloaded first, so that Wine needs no network."""
    wheels = WINE.prefix / "wheels"
    download = "download", "--quiet", "--no-deps", "--platform", "win_amd64", "--dest", wheels
    run(sys.executable, "-m", "pip", *download, "setuptools", zig)
    pip = WINE.require(), PYTHON / "python.exe", "-m", "pip", "--isolated", "install", "--verbose"
    options = "--no-deps", "--force-reinstall", "--no-index", "--find-links", f"Z:{wheels}"
    with TemporaryDirectory() as folder:
        command = [*pip, *options, f"Z:{write_source_distribution(Path(folder))}"]
        done = subprocess.run(command, env=ENVIRONMENT, input=b"", capture_output=True, check=False)
    PIP_LOG.write_bytes(done.stdout + done.stderr)
    if done.returncode != 0:
        sys.exit(f"pip failed under Wine; see {PIP_LOG}")


def _build_kernels_on_linux(setup):
    """Give Linux's zig the arguments that setup.py gives to zig on Windows.

    Zig locks the files of its cache with a form of `NtLockFile` that Wine 8 does not have.
    """
    folder, cache = WINE.prefix / "zig", str(WINE.prefix / "zig-cache")
    target = "--python", sys.executable, "--target", folder
    run(UV, "pip", "install", "--quiet", *target, setup["ZIG"])
    environment = ENVIRONMENT | {"ZIG_GLOBAL_CACHE_DIR": cache, "ZIG_LOCAL_CACHE_DIR": cache}
    for kernel in setup["KERNELS"]:
        arguments = setup["zig_arguments"](kernel, "win32", str(PYTHON))
        output = PACKAGES.joinpath(*kernel.name.split(".")).with_suffix(".pyd")
        arguments += ["-target", "x86_64-windows-gnu", f"-I{PYTHON}/include", "-o", output]
        run(folder / "ziglang/zig", *arguments, cwd=ROOT, env=environment)


def parlour_program(folder):
    """A script that stands for `parlour` there."""
    program = folder / "parlour"
    python = f'"{WINE.require()}" "{PYTHON}/python.exe"'
    program.write_text(f'#!/bin/sh\nexec {python} -m parlour_ops "$@"\n')
    program.chmod(0o755)
    return program
