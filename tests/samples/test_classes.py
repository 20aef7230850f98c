"""A class that any release marked opens with all its work and its marks."""

import json
import shutil
from pathlib import Path

import pytest

from tests.samples.test_samples import holds
from tests.support.class_bots import write_bots
from tests.support.hall import Hall

FOLDERS = sorted(Path(__file__).parent.glob("class-*"))

every_class = pytest.mark.parametrize("folder", FOLDERS, ids=[each.name for each in FOLDERS])


def is_as_it_was(shell, folder, name, key, *words):
    [found] = shell.json_lines(*words)
    stored = json.loads((folder / f"{name}.json").read_text("utf-8"))
    return holds(*({row[key]: row for row in rows} for rows in (found, stored)))


@every_class
def test_a_local_tournament_keeps_its_marks(folder, shell):
    shutil.copytree(folder / "tournaments", Path(shell.environment["PARLOUR_HOME"], "tournaments"))
    words = "tournament", "grades", "local", shutil.copy(folder / "local.toml", shell.folder)
    assert is_as_it_was(shell, folder, "local-marks", "name", *words)


@every_class
@pytest.mark.long
@pytest.mark.timeout(600)
def test_a_class_keeps_its_work_and_its_marks_and_can_be_marked_again(folder, tmp_path):
    hall = Hall(tmp_path)
    shell, dominoes = hall.shell, ("--game", "dominoes")
    shell.run("restore", folder / "hall.backup")
    with hall:
        assert is_as_it_was(shell, folder, "hand-ins", "owner", "submissions", "list", *dominoes)
        assert is_as_it_was(shell, folder, "marks", "name", "tournament", "grades", "final")
        url = shell.run("account", "reset", "S002").stdout.strip()
        [own] = shell.json_lines("submissions", "list", "--url", url)
        assert (own["status"], own["mark"]) == ("marked", 60)
        assert "Student A" not in shell.run("tournament", "standings", "final", "--url", url).stdout

        write_bots(shell)
        shell.run("submit", "last.py", *dominoes, "--student", "S003")
        shell.run("tournament", "rerun", "final", "Student D", "--latest", "--reason", "was ill")
        said = shell.run("tournament", "grades", "final", "--publish").stderr
        was = "0" if folder.name == "class-2" else "none"  # since then, D still has time
        assert f"This changes 1 published mark:\n  Student D: from {was} to" in said
