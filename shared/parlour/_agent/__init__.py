"""The interface of a bot, and calling a Python bot. It imports little, so that bots start fast."""

from parlour._agent.interface import NO_MOVE, WHERE, Agent, Answer, BrokenAgent, LastNotice, breach
from parlour._agent.python import PythonAgent, interrupt, show_traceback, summary, timeout_message
from parlour._agent.python_file import load_bot

__all__ = [
    "NO_MOVE",
    "WHERE",
    "Agent",
    "Answer",
    "BrokenAgent",
    "LastNotice",
    "PythonAgent",
    "breach",
    "interrupt",
    "load_bot",
    "show_traceback",
    "summary",
    "timeout_message",
]
