"""The source distribution that a hall would serve, made from the files as they are now."""

import subprocess

from parlour_web.release import PATTERNS, source_distribution
from tests.support.shell import ROOT


def write_source_distribution(folder):
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *PATTERNS]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")
    files = {name: (ROOT / name).read_bytes() for name in names if (ROOT / name).is_file()}
    address, contents = source_distribution(files)
    path = folder / address.removeprefix("/")
    path.write_bytes(contents)
    return path
