"""Runs the commands of a student's laptop on Windows Python under Wine, against a hall on Linux."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from parlour import ParlourError
from parlour_ops.stack.local.programs import RABBITMQ, REDIS, install_missing
from tests.windows import wine

parser = argparse.ArgumentParser("make test-windows", description=__doc__)
_, for_pytest = parser.parse_known_args()
try:
    install_missing([wine.WINE, RABBITMQ, REDIS])
except ParlourError as error:
    sys.exit(str(error))
wine.install()
with tempfile.TemporaryDirectory() as folder:
    report = Path(folder, "report.xml")
    pytest = [sys.executable, "-m", "pytest", "-m", "windows", "tests/windows", *for_pytest]
    status = subprocess.run([*pytest, f"--junitxml={report}"], check=False).returncode
    cases = list(ElementTree.parse(report).iter("testcase"))
release = subprocess.check_output([wine.WINE.require(), "--version"], env=wine.ENVIRONMENT)
print(
    f"{sum(len(case) == 0 for case in cases)} of {len(cases)} tests passed, on Windows Python "
    f"{wine.PYTHON_RELEASE} under {release.decode().split()[0]}, with no compiler "
    "and kernels that zig built there; not on Windows itself, nor on macOS"
)
sys.exit(status)
