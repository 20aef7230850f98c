"""Playing on a hall: a bot's connection, finding seats, and temporary accounts."""

from parlour._remote.accounts import (
    ERASURE_SECONDS,
    add_account,
    is_in_section,
    students_of,
    url_to_paste,
)
from parlour._remote.bot_client import BotClient, connect_bot
from parlour._remote.event_loop import run_client, until_stopped, with_client
from parlour._remote.executors import QUICK_BOTS, InlineExecutor
from parlour._remote.guests import add_guest, guest_name, start_guests
from parlour._remote.seat_finder import SeatFinder
from parlour._remote.submitting import (
    Requester,
    await_trial,
    download_zip,
    hand_ins_of,
    submit_files,
)

__all__ = [
    "ERASURE_SECONDS",
    "QUICK_BOTS",
    "BotClient",
    "InlineExecutor",
    "Requester",
    "SeatFinder",
    "add_account",
    "add_guest",
    "await_trial",
    "connect_bot",
    "download_zip",
    "guest_name",
    "hand_ins_of",
    "is_in_section",
    "run_client",
    "start_guests",
    "students_of",
    "submit_files",
    "until_stopped",
    "url_to_paste",
    "with_client",
]
