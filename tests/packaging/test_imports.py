"""What each part of Parlour imports, where import-linter cannot tell."""

import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions, requires

import click
import grimp
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from parlour_ops.cli import COMMANDS, HALL_LIBRARIES, HALL_MODULES, parlour
from tests.support.shell import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
STUDENT_MODULES = {
    f"parlour_ops.commands.{module}"
    for module, _ in COMMANDS.values()
    if module not in HALL_MODULES
}
WITHOUT_THE_HALL = f"import sys; sys.modules.update(dict.fromkeys({HALL_LIBRARIES}))\n"
MAIN = "from parlour_ops.cli import main; main()"


@pytest.fixture(scope="module")
def graph():
    packages = [path.parent.name for path in ROOT.glob("*/parlour*/__init__.py")]
    return grimp.build_graph(*packages, include_external_packages=True, cache_dir=None)


def python(*words):
    return subprocess.run([sys.executable, *words], capture_output=True, text=True, check=False)


def brought_by(requirements):
    """The names of these packages and of all that they need, on this platform."""
    names = set()
    for requirement in map(Requirement, requirements):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            names |= {canonicalize_name(requirement.name)}
            names |= brought_by(requires(requirement.name) or [])
    return names


def test_no_module_imports_itself_through_others(graph):
    """import-linter finds circles among siblings. This finds those through an `__init__` too."""
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    for module, imported in imports.items():  # grimp takes a C module for its package
        for other in list(imported):
            details = graph.get_import_details(importer=module, imported=other)
            if all("_kernel" in detail["line_contents"] for detail in details):
                imported.remove(other)
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports) > 300


def test_the_plain_install_has_at_most_25_packages():
    assert len({"parlour"} | brought_by(PROJECT["dependencies"])) <= 25


def test_the_command_line_looks_for_each_library_of_the_hall_extra():
    extra = [Requirement(line).name for line in PROJECT["optional-dependencies"]["hall"]]
    assert [name.replace("-", "_") for name in extra] == list(HALL_LIBRARIES)


def test_a_students_commands_import_only_what_the_plain_install_has(graph):
    """The graph has the imports inside functions too, which a single run would not reach."""
    games = [point.partition(":")[0] for point in PROJECT["entry-points"]["parlour.games"].values()]
    reached = set().union(*map(graph.find_upstream_modules, [*STUDENT_MODULES, *games]))
    plain = brought_by(PROJECT["dependencies"])
    missing = {
        module
        for module, packages in packages_distributions().items()
        if module in reached and not module.startswith("parlour")
        if plain.isdisjoint(map(canonicalize_name, packages))
    }
    assert "click" in reached
    assert missing == set()


def test_a_students_commands_load_without_the_halls_libraries():
    """The graph leaves out the `__init__` files that Python runs on its way to a module."""
    done = python("-c", f"{WITHOUT_THE_HALL}import {', '.join(sorted(STUDENT_MODULES))}")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    "command", [name for name, (module, _) in COMMANDS.items() if module in HALL_MODULES]
)
def test_a_halls_command_says_how_to_get_the_extra(command):
    done = python("-c", WITHOUT_THE_HALL + MAIN, command, "--help")
    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    assert line.endswith("-m pip install 'parlour[hall]'")


def test_help_lists_every_command_and_imports_only_click():
    done = python("-X", "importtime", "-c", MAIN, "--help")
    assert all(f"\n  {name} " in done.stdout for name in COMMANDS)
    at_start = python("-X", "importtime", "-c", "import click").stderr
    before, after = (
        {line.rpartition("|")[2].strip() for line in log.splitlines()}
        for log in (at_start, done.stderr)
    )
    beyond_python = {
        module
        for module in after - before
        if module.partition(".")[0] not in {*sys.stdlib_module_names, "click"}
    }
    assert beyond_python == {"parlour_ops", "parlour_ops.cli", "parlour_ops.examples"}


def test_every_listed_command_can_be_loaded():
    for name in COMMANDS:
        assert parlour.get_command(click.Context(parlour), name).name == name
