"""`parlour autograder`."""

import io
import secrets
import shlex
import stat
import zipfile
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

import click
import msgspec

from parlour import ErrorCode, ParlourError
from parlour._system.atomic_file import atomic_file
from parlour.registry import source_of
from parlour_arena.file.tournament_file import TournamentFile
from parlour_arena.marking import gradescope
from parlour_arena.marking.examiner import Examiner, assignment_of
from parlour_arena.marking.one_bot import read_for_one, try_references
from parlour_course.marks.scheme import is_lower_better, scheme_fault
from parlour_ops import arguments
from parlour_ops.files import outputs
from parlour_ops.terminal.output import print_line
from parlour_ops.terminal.progress import ProgressBar
from parlour_web.release import release_files, source_distribution

_START: Final = """\
#!/usr/bin/env bash
set -euo pipefail
root="${AUTOGRADER:-/autograder}"
# The bot runs as another user, who must reach neither the secret, the results nor the house bots.
chmod 700 "$root"
"""
_SETUP: Final = """\
export DEBIAN_FRONTEND=noninteractive
python=python3
/usr/bin/python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || python=python3.11
apt-get update
apt-get install -y --no-install-recommends "$python-venv" "$python-dev" \\
    build-essential default-jdk-headless nodejs tzdata util-linux
"/usr/bin/$python" -m venv "$root/venv"
"$root/venv/bin/pip" install --no-cache-dir "$root/source/"{release} {packages}
"""
_RUN: Final = """\
export PARLOUR_HOME="$root/home" PARLOUR_CACHE="$root/cache"
exec "$root/venv/bin/python" -P -m {module} "$root"
"""


@click.command()
@click.argument("path", metavar="FILE.toml", type=arguments.FILE)
@click.option("--out", required=True, type=arguments.FILE, metavar="FILE.zip", help="The zip.")
@arguments.workers_option
def autograder(path: Path, out: Path, workers: int) -> None:
    """Write an autograder for Gradescope, which marks by the [marks] of an assignment's file.

    The zip holds the secret of the deals, so give it to no student.
    """
    file, release = read_for_one(path), release_files()
    assert file.scheme is not None
    if is_lower_better(file.scheme) and not (file.scheme.failed and file.scheme.missing):
        raise scheme_fault("a smaller mark is better here, so give marks for failed and missing")
    package = source_of(file.terms.game).partition(":")[0].partition(".")[0]
    if f"services/{package}/__init__.py" not in release:
        message = f"the zip installs Parlour from its release, and none here has {file.terms.game}"
        raise ParlourError(ErrorCode.BAD_TOURNAMENT, message)
    file.limits.require_packages()
    if not out.resolve().parent.is_dir():
        raise ParlourError(ErrorCode.BAD_FILE, f"there is no folder for {out}")
    if out.exists() and not outputs.confirm(f"{out} exists. Replace it?"):
        raise ParlourError(ErrorCode.BAD_FILE, f"{out} is left as it is; give another name")
    terms = assignment_of(file)
    secret = TournamentFile.read(path, with_entrants=False).seed or secrets.token_hex(16)
    with (
        TemporaryDirectory() as folder,
        ProgressBar("games") as progress,
        Examiner(terms, None, Path(folder), workers, progress) as examiner,
    ):
        try_references(file, examiner, secret)
    settings = gradescope.Settings(secret, terms)
    address, packed = source_distribution(release)
    name, packages = address.lstrip("/"), shlex.join(file.limits.packages)
    scripts = {
        "setup.sh": _START + _SETUP.format(release=shlex.quote(name), packages=packages),
        "run_autograder": _START + _RUN.format(module=gradescope.__name__),
    }
    others = {
        gradescope.ASSIGNMENT_FILE: path.read_bytes(),
        gradescope.SETTINGS_FILE: msgspec.json.encode(settings),
        name: packed,
    }
    with atomic_file(out) as target:
        target.write(_zipped(scripts, others))
    print_line(f"Wrote {out}. It holds the secret of the deals, so give it to no student.")
    print_line(
        "It follows Gradescope's specification, but has never run on Gradescope. Try it first."
    )


def _zipped(scripts: Mapping[str, str], others: Mapping[str, bytes]) -> bytes:
    files = {name: script.encode() for name, script in scripts.items()} | dict(others)
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, contents in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the modes hold for a zip from Windows too
            entry.external_attr = (stat.S_IFREG | (0o700 if name in scripts else 0o600)) << 16
            archive.writestr(entry, contents, zipfile.ZIP_DEFLATED)
    return data.getvalue()
