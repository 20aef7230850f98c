"""From what a student hands in to the bot's files: archives are unpacked, and clutter left out."""

import os
import re
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Final

from parlour._bots.archives import Entry, is_archive
from parlour._bots.clutter import MANIFEST, is_folder_mark
from parlour._bots.files import (
    MAX_BYTES,
    MAX_FILES,
    BotFiles,
    check_size,
    link_refused,
    list_folder,
    read_archive,
    read_entries,
)
from parlour._bots.languages import is_no_part_of_a_bot, language_of
from parlour._text import printable
from parlour.errors import bad_bot

MAX_ARCHIVE_BYTES: Final = 1 << 30
"""The size of an archive itself, which may be mostly clutter."""
MAX_NESTING: Final = 3

_REPORT: Final = re.compile(
    r"\.(pdf|docx?|odt|rtf|pptx?|pages|md|html?|ipynb|png|jpe?g|mp4|mov)\Z", re.IGNORECASE
)


def read_bot_files(path: Path, max_bytes: int = MAX_BYTES, max_files: int = MAX_FILES) -> BotFiles:
    """Read a file, a folder or an archive. A lone file comes without its neighbours."""
    folder = path if path.is_dir() else path.parent
    names, left_out = list_folder(path, max_files) if path.is_dir() else ([path.name], ())
    marks = dict.fromkeys(filter(is_folder_mark, names), b"")
    names = [name for name in names if name not in marks]
    for name in names:
        if (folder / name).is_symlink():
            raise link_refused(name)
    size = sum((folder / name).stat().st_size for name in names)
    has_archive = any(map(is_archive, names))  # `_unpacked` checks the size again
    check_size(len(names), size, MAX_ARCHIVE_BYTES if has_archive else max_bytes, max_files)
    files = {name: (folder / name).read_bytes() for name in names} | marks
    return _unpacked(BotFiles(files, left_out), max_bytes, max_files)


def select_bot_files(
    files: Mapping[str, bytes], max_bytes: int = MAX_BYTES, max_files: int = MAX_FILES
) -> BotFiles:
    """Do as `read_bot_files` does, for files that are in memory, such as those of an upload."""
    entries = [Entry.of(name, data) for name, data in files.items()]
    return _unpacked(read_entries(entries), max_bytes, max_files)


def packed_bot(names: Collection[str], read: Callable[[str], bytes]) -> str | None:
    """The archive that holds the bot, if one does. Beside a bot's source, it is only data."""
    archives = [name for name in names if is_archive(name)]
    if not archives or any(name.lower().endswith(MANIFEST) for name in names):
        return None
    if not all(is_no_part_of_a_bot(name, read(name)) for name in names if language_of(name)):
        return None
    if len(archives) > 1:
        shown = " or ".join(printable(name, 80) for name in archives[:6])
        raise bad_bot(f"the bot could be in {shown}; hand in only one of them")
    return archives[0]


def _unpacked(found: BotFiles, max_bytes: int, max_files: int) -> BotFiles:
    files, left_out = dict(found.files), list(found.left_out)
    for _ in range(MAX_NESTING):
        if not (archive := packed_bot(files, files.__getitem__)):
            break
        inner = read_archive(archive, files.pop(archive), max_bytes, max_files)
        beside, files = files, inner.files
        left_out += inner.left_out
        # A file that came beside the archive goes beside the bot, unless it is a report.
        folders = [name.split("/")[:-1] for name in files if not is_folder_mark(name)]
        top = os.path.commonprefix(folders)  # noqa: RUF071
        for name, data in beside.items():
            path = "/".join([*top, name.removeprefix(archive[: archive.rfind("/") + 1])])
            if _REPORT.search(name) or files.setdefault(path, data) != data:
                left_out.append(name)
    check_size(len(files), sum(map(len, files.values())), max_bytes, max_files)
    return BotFiles(files, tuple(left_out))
