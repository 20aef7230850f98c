"""Running a bot, in this process or in a child process."""

from parlour._bots.agent import Agent, Answer, LastNotice
from parlour._bots.python import PythonAgent, show_traceback, summary
from parlour._bots.spec import BotSpec

__all__ = ["Agent", "Answer", "BotSpec", "LastNotice", "PythonAgent", "show_traceback", "summary"]
