"""A bot as the command line names it: a house bot, a Python file, or `cmd:COMMAND`."""

import shlex
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from parlour._bots.agent import Agent
from parlour._bots.process import ProcessAgent
from parlour._bots.python import PythonAgent, show_traceback, summary
from parlour._bots.python_file import load_bot
from parlour._house_bots import find_house_bot, house_bot_names
from parlour._text import printable
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.registry import find_game


@dataclass(frozen=True)
class BotSpec:
    text: str
    label: str
    """A short name to show. For a house bot, its name."""
    file: Path | None = None
    command: tuple[str, ...] = ()

    @classmethod
    def parse(cls, typed: str) -> Self:
        text = typed.strip()
        if text.lower().startswith("cmd:"):
            command = _command(text[4:])
            files = [word for word in command if Path(word).suffix and len(word) < 100]
            return cls(text, printable(Path((files or command)[-1]).stem, 40), command=command)
        if text.lower() in house_bot_names():
            return cls(text.lower(), text.lower())
        path = Path(text).expanduser()
        if path.suffix == ".py" and path.is_file():
            return cls(text, printable(path.stem, 40), file=path)
        problem = "there is no file" if path.suffix == ".py" else "there is no bot"
        raise ParlourError(
            ErrorCode.UNKNOWN_BOT,
            f"{problem} '{printable(text, 200)}'; "
            f"a bot is {', '.join(house_bot_names())}, a .py file, or cmd:COMMAND",
        )

    @property
    def is_house(self) -> bool:
        return self.file is None and not self.command

    def isolated_agent(self) -> Agent:
        """For an embedded table: a user's bot gets a process, and cannot crash the referee."""
        if self.file is None:
            return self.agent_maker()()
        child = [sys.executable, "-P", "-u", "-m", "parlour._bots.child", str(self.file)]
        return ProcessAgent(child, self.label, views=False)

    def agent_maker(self) -> Callable[[], Agent]:
        """For a hall: a Python bot runs in this process, since the referee is elsewhere."""
        if self.command:
            return lambda: ProcessAgent(self.command, self.label, views=True)
        if self.file is None:
            return lambda: PythonAgent(
                lambda turn: find_house_bot(find_game(turn.game), self.label)
            )
        try:
            make_bot = load_bot(self.file)
        except ParlourError:
            raise
        except Exception as error:
            show_traceback(error)
            raise ParlourError(
                ErrorCode.BAD_BOT, f"{self.file} fails to load: {summary(error)}"
            ) from None
        return lambda: PythonAgent(make_bot)


def _command(text: str) -> tuple[str, ...]:
    try:
        words = tuple(shlex.split(text))
    except ValueError as error:
        raise ParlourError(
            ErrorCode.UNKNOWN_BOT, f"cannot read the command after cmd: ({error})"
        ) from None
    if not words:
        raise ParlourError(ErrorCode.UNKNOWN_BOT, "cmd: needs a command after it")
    if shutil.which(words[0]) is None:
        raise ParlourError(
            ErrorCode.UNKNOWN_BOT, f"there is no program '{printable(words[0], 200)}' to run"
        )
    return words
