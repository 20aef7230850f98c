"""Earlier releases of Parlour, installed from the repository's history."""

import subprocess
import sys

from tests.support.shell import ROOT

FIRST_RELEASE, LAST_RELEASE = "6742b5b", "d8733df"


def install_release(commit, venv):
    """Return the folder of the release's programs."""
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    subprocess.run([venv / "bin/pip", "install", "-q", f"git+{ROOT.as_uri()}@{commit}"], check=True)
    return venv / "bin"
