"""The other tests in this folder, on a kernel that stops at any stray access or undefined act."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.support.games.sanitizers import build, output, sanitized
from tests.support.shell import ROOT


@pytest.mark.long
@pytest.mark.timeout(900)
@pytest.mark.skipif(sys.platform != "linux", reason="it preloads GCC's libasan")
def test_the_kernel_passes_its_tests_under_the_sanitizers(tmp_path):
    package = tmp_path / "parlour_poker"
    shutil.copytree(ROOT / "services/parlour_poker", package, ignore=shutil.ignore_patterns("*.so"))
    built, environment = build(package / "evaluator", "-I", ROOT / "shared"), sanitized(tmp_path)
    where = "from parlour_poker.evaluator import _kernel; print(_kernel.__file__)"
    assert output(sys.executable, "-c", where, **environment) == str(built)
    tests = output(sys.executable, "-m", "pytest", "-qs", Path(__file__).parent, **environment)
    assert " passed" in tests
