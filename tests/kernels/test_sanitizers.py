"""The other tests of the kernels, on builds that stop at any stray access or undefined act."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.support.games.sanitizers import build, output, sanitized
from tests.support.shell import ROOT

GAMES = ["parlour_carcassonne", "parlour_dominoes", "parlour_poker", "parlour_tarot"]
PACKAGES = [f"{package}.kernel" for package in ("parlour", *GAMES)]


@pytest.mark.long
@pytest.mark.timeout(1800)
@pytest.mark.skipif(sys.platform != "linux", reason="it preloads GCC's libasan")
def test_the_kernels_pass_their_tests_under_the_sanitizers(tmp_path):
    for top in ("shared", "services"):
        shutil.copytree(ROOT / top, tmp_path, dirs_exist_ok=True)
    environment = sanitized(tmp_path)
    for package in PACKAGES:
        folder = tmp_path.joinpath(*package.split("."))
        (folder / "_kernel.abi3.so").unlink()
        built = build(folder, "-I", tmp_path)
        where = f"from {package} import _kernel; print(_kernel.__file__)"
        assert output(sys.executable, "-c", where, **environment) == str(built)
    tests = Path(__file__).parent, ROOT / "tests/conformance/test_kernels.py"
    pytest_command = sys.executable, "-m", "pytest", "-qs", "--timeout=900"
    assert " passed" in output(*pytest_command, *tests, **environment)
