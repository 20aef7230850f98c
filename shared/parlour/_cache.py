"""The folder for what Parlour can make again: built bots, unpacked archives, the poker tables."""

import os
from pathlib import Path

import platformdirs


def cache_folder(name: str) -> Path:
    folder = Path(os.environ.get("PARLOUR_CACHE") or platformdirs.user_cache_dir("parlour")) / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder.resolve()
