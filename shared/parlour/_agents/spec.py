"""A bot as the command line names it: a house bot, a Python file, or `cmd:COMMAND`."""

import shlex
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from parlour._agents.agent import Agent
from parlour._agents.botfile import load_bot
from parlour._agents.house import find_house_bot, house_bot_names
from parlour._agents.process import ProcessAgent
from parlour._agents.python import PythonAgent, show_traceback, summary
from parlour._text import printable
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
            "unknown-bot",
            f"{problem} '{printable(text, 200)}'; "
            f"a bot is {', '.join(house_bot_names())}, a .py file, or cmd:COMMAND",
        )

    @property
    def is_house(self) -> bool:
        return self.file is None and not self.command

    def isolated_agent(self) -> Agent:
        """For an embedded table, where a user's bot must not take the referee down with it."""
        if self.file is None:
            return self.agent_maker()()
        child = [sys.executable, "-P", "-u", "-m", "parlour._agents.child", str(self.file)]
        return ProcessAgent(child, self.label, views=False)

    def agent_maker(self) -> Callable[[], Agent]:
        """For a hall, where the bot's own process is the one at risk."""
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
            raise ParlourError("bad-bot", f"{self.file} fails to load: {summary(error)}") from None
        return lambda: PythonAgent(make_bot)


def _command(text: str) -> tuple[str, ...]:
    try:
        words = tuple(shlex.split(text))
    except ValueError as error:
        raise ParlourError("unknown-bot", f"cannot read the command after cmd: ({error})") from None
    if not words:
        raise ParlourError("unknown-bot", "cmd: needs a command after it")
    if shutil.which(words[0]) is None:
        raise ParlourError(
            "unknown-bot", f"there is no program '{printable(words[0], 200)}' to run"
        )
    return words
