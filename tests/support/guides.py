"""Following a guide of the manual: typing its commands, and looking for what it shows."""

import re
import shlex
from typing import NamedTuple

from tests.support.shell import ROOT

NUMBER = r"[-+]?\d+(?:[.,]\d+)?"


class Step(NamedTuple):
    words: list[str]
    shown: list[str]


def text_of(guide):
    return (ROOT / f"docs/guides/{guide}.md").read_text("utf-8")


def steps_of(guide):
    """Each `$ parlour` line of the guide's console blocks, with the lines under it."""
    blocks = "".join(re.findall(r"```console\n(.*?)```", text_of(guide), re.DOTALL))
    parts = [part.splitlines() for part in blocks.split("$ parlour ")[1:]]
    return [Step(shlex.split(command), shown) for command, *shown in parts]


def plain(text):
    """Figures and spacing differ from one run to the next."""
    return " ".join(re.sub(NUMBER, "0", text).split())


def follow(shell, step, **replaced):
    """Run a step, with `replaced` in place of some of its words. In a line, `...` is any text."""
    done = shell.run(*(replaced.get(word, word) for word in step.words))
    printed = plain(done.stdout + done.stderr)
    for line in step.shown:
        pattern = ".*".join(re.escape(plain(part)) for part in line.split("..."))
        assert re.search(pattern, printed), f"{line!r} is not in:\n{done.stdout}{done.stderr}"
    return done
