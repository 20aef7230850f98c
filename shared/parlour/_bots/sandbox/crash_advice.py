"""What to do about a crash that comes from a difference between the sandbox and a laptop."""

import posixpath
import re
from pathlib import Path
from typing import Final

from parlour._bots.building import Launch
from parlour._bots.files import files_in
from parlour._bots.sandbox.bubblewrap import HOME
from parlour._bots.sandbox.library import allowed_text
from parlour._bots.sandbox.limits import Limits
from parlour._text import printable
from parlour.errors import ParlourError

_MISSING_FILE: Final = re.compile(
    r"No such file or directory(?::|, \w+) '(?P<quoted>[^']+)'"  # Python and Node
    r"|(?:FileNotFound|NoSuchFile)Exception: (?P<plain>[^(]*[^( ])"  # Java
)
_MISSING_NODE_PACKAGE: Final = re.compile(r"Cannot find (module|package) '[@\w]")


def advice_for(crash: str, launch: Launch, limits: Limits) -> str | None:
    if "ModuleNotFoundError" in crash:
        own = "if the module is your own, give the folder that holds both files as the bot"
        return f"{allowed_text(limits.packages)}; {own}"
    if _MISSING_NODE_PACKAGE.search(crash):
        return "node_modules is not handed in, so bundle the package into the bot's own source"
    if (found := _MISSING_FILE.search(crash.replace("no such", "No such"))) and launch.folder:
        typed = re.sub(r"\\+", "/", found["quoted"] or found["plain"])
        return _about_file(typed, launch.folder, launch.root or launch.folder)
    return None


def _about_file(typed: str, folder: Path, root: Path) -> str | None:
    if re.match(r"[~/]|[A-Za-z]:", typed) and not typed.startswith(f"{HOME}/"):
        return "a hand-in cannot reach that; put the file in its folder, and name it from there"
    try:
        files = files_in(root)
    except ParlourError:  # its build has made too many
        return None
    name, start = posixpath.basename(typed).casefold(), folder.relative_to(root).as_posix()
    if same := [path for path in files if posixpath.basename(path).casefold() == name]:
        right = printable(posixpath.relpath(f"/{same[0]}", f"/{start}"), 100)
        return f"from where the bot runs, the file is '{right}', with these capitals and slashes"
    return (
        "that file, or its folder, was not handed in; hand in a zip of the bot's whole folder, "
        "since a browser leaves out empty folders"
    )
