"""Playing on a hall: a bot's connection, finding seats, and temporary accounts."""

from parlour._remote.accounts import add_account
from parlour._remote.bot_client import BotClient, connect_bot
from parlour._remote.event_loop import run_client, until_stopped, with_client
from parlour._remote.executors import InlineExecutor, executor_for
from parlour._remote.guests import add_guest, guest_name, start_guest
from parlour._remote.seat_finder import SeatFinder

__all__ = [
    "BotClient",
    "InlineExecutor",
    "SeatFinder",
    "add_account",
    "add_guest",
    "connect_bot",
    "executor_for",
    "guest_name",
    "run_client",
    "start_guest",
    "until_stopped",
    "with_client",
]
