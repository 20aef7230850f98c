"""The other tests in this folder, on a kernel that stops at any stray access or undefined act."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.support.shell import ROOT

SANITIZE = "-fsanitize=address,undefined -fno-sanitize-recover=all -g"


def output(*command, **environment):
    done = subprocess.run(
        command, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


@pytest.mark.long
@pytest.mark.timeout(900)
@pytest.mark.skipif(sys.platform != "linux", reason="it preloads GCC's libasan")
def test_the_kernel_passes_its_tests_under_the_sanitizers(tmp_path):
    package = tmp_path / "parlour_poker"
    shutil.copytree(ROOT / "services/parlour_poker", package, ignore=shutil.ignore_patterns("*.so"))
    output(
        *("gcc", "-std=c11", "-O2", "-shared", "-fPIC", *SANITIZE.split()),
        *("-I", sysconfig.get_path("include"), *package.glob("kernel/*.c")),
        *("-o", package / "_kernel.so"),
    )
    sanitized = {
        "LD_PRELOAD": output("gcc", "-print-file-name=libasan.so"),
        "ASAN_OPTIONS": "detect_leaks=0",  # Python does not free all that it has at its exit
        "PYTHONMALLOC": "malloc",
        "PYTHONPATH": str(tmp_path),
    }
    where = "from parlour_poker import _kernel; print(_kernel.__file__)"
    assert output(sys.executable, "-c", where, **sanitized) == str(package / "_kernel.so")
    tests = output(sys.executable, "-m", "pytest", "-qs", Path(__file__).parent, **sanitized)
    assert " passed" in tests
