"""Running a bot, in this process or in a child process."""

from parlour._bots.debugging import ask_again, read_scene
from parlour._bots.files import digest, is_litter, read_zip, write_zip
from parlour._bots.sandbox import Limits, Sandbox, SandboxedAgent, own_core
from parlour._bots.source import read_files
from parlour._bots.spec import BotSpec, is_bot_file
from parlour._bots.starting import agent_maker, isolated_agent

__all__ = [
    "BotSpec",
    "Limits",
    "Sandbox",
    "SandboxedAgent",
    "agent_maker",
    "ask_again",
    "digest",
    "is_bot_file",
    "is_litter",
    "isolated_agent",
    "own_core",
    "read_files",
    "read_scene",
    "read_zip",
    "write_zip",
]
