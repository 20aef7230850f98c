"""The guide to training, followed from a wheel of the last commit."""

import re
import shlex
import shutil
import sys

import pytest

from tests.packaging.test_install import succeed
from tests.support.shell import EXAMPLES, ROOT, Shell

GUIDE = (ROOT / "docs/guides/training.md").read_text("utf-8")
TORCH = "torch==2.13.0"
"""The release that gave the guide's figures."""


def test_the_guide_shows_the_bot_as_it_is():
    assert f"```python\n{(EXAMPLES / 'trained.py').read_text()}```" in GUIDE


@pytest.mark.long
@pytest.mark.timeout(1800)
def test_the_guides_agent_beats_the_heuristic(tmp_path):
    succeed(sys.executable, "-m", "venv", tmp_path / "venv")
    programs = tmp_path / "venv/bin"
    succeed(programs / "pip", "wheel", "--no-deps", "-w", tmp_path, f"git+{ROOT.as_uri()}")
    [wheel] = tmp_path.glob("*.whl")
    succeed(programs / "pip", "install", "--no-compile", f"{wheel}[envs]", TORCH)
    for script in ("train_dominoes.py", "trained.py"):
        shutil.copy(EXAMPLES / script, tmp_path)
    is_compiled = "from parlour import envs; assert envs.aec('dominoes').is_compiled"
    succeed(programs / "python", "-c", is_compiled, cwd=tmp_path)
    succeed(programs / "python", "train_dominoes.py", cwd=tmp_path)
    [command] = re.findall(r"^parlour (compare .*)", GUIDE, re.MULTILINE)
    shell = Shell(tmp_path, tmp_path / "home", programs / "parlour")
    [result] = shell.json_lines(*shlex.split(command))
    print(result)
    assert result["forfeits"] == {"a": {}, "b": {}}
    assert result["interval"][0] > 0
