"""Games and scores that other people and engines recorded. `DATA` names their folder."""

import os
from pathlib import Path

import pytest

from tests.support.shell import ROOT

DATA = Path(os.environ.get("PARLOUR_DATA") or ROOT.parent / "shared/data")


def each_record(argument, part, load):
    """Parametrise a test over `load(path)`, which gives (id, record) pairs from DATA / part."""
    path = DATA / part
    if not path.exists():
        skip = pytest.mark.skip(reason=f"there is no outside data at {path}")
        return pytest.mark.parametrize(argument, [pytest.param(None, marks=skip)])
    return pytest.mark.parametrize(argument, [pytest.param(it, id=name) for name, it in load(path)])
