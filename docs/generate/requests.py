"""The reference of the requests, made from their structs and their docstrings."""

import inspect
from collections.abc import Iterator
from typing import Any, Final, get_args

import msgspec

from docs.generate.docstrings import attribute_docs
from parlour.messages.accounts import AccountCommand
from parlour.messages.arena import ArenaCommand
from parlour.messages.courses import CourseCommand
from parlour.messages.operations import GetStatus
from parlour.messages.poker import PokerCommand
from parlour.messages.submissions import SubmissionCommand
from parlour.messages.tables import TableCommand

BY_KEY: Final = {
    "tables": TableCommand | AccountCommand | GetStatus,
    "arena": ArenaCommand,
    "runner": SubmissionCommand | CourseCommand,
    "poker": PokerCommand,
}
_ANSWERED_BY: Final = {
    "done": """add_account remove_account resume_account add_guest start_session issue_link use_link
        end_sessions set_student set_password erase_account set_privacy take_over upload_part
        upload_arrived await_erasures set_teams report_import erase_course""",
    "table_found": """create_table find_seat play_again use_guest_key join_table watch_table
        follow_table leave_table say set_seat invite_player set_guest_key boot_player start_table
        stop_table close_table get_table""",
    "tournament_found": """open_tournament void_game rerun_entrant set_scheme start_tournament
        pause_tournament cancel_tournament get_tournament""",
    "hand_ins_found": """submit activate_submission get_hand_ins extend_deadline set_hand_in_time
        override_mark withdraw_version""",
    "assignment_found": "set_assignment remove_assignment",
    "class_found": "add_course change_course set_staff change_class",
    "stats_found": "get_leaderboard",
    "part_found": "download_part",
    "hands_evaluated": "evaluate_hands",
    "packed_evaluated": "evaluate_packed",
    "best_hands_found": "find_best_hands",
    "hands_described": "describe_hands",
    "showdowns_judged": "judge_showdowns",
    "equity_calculated": "calculate_equity",
}
"""The requests that get each reply. Others go by their names: `get_x` gets `x_found`, and `list_x`
gets `x_listed`."""


def requests_page() -> Iterator[str]:
    yield "# Requests\n"
    yield "[The protocol](protocol.md#requests) says how to send these, and"
    yield "[the schema](../schema/protocol.json) gives the type of each field.\n"
    for key, union in BY_KEY.items():
        yield f"## With the routing key `{key}`\n"
        for request in get_args(union):
            yield from _request(request)


def reply_to(request: str) -> str:
    for reply, requests in _ANSWERED_BY.items():
        if request in requests.split():
            return reply
    verb, _, thing = request.partition("_")
    return thing + {"get": "_found", "list": "_listed"}[verb]


def _request(request: Any) -> Iterator[str]:
    name = request.__struct_config__.tag
    yield f"### {name}\n\n{inspect.getdoc(request)}\n\nThe reply is `{reply_to(name)}`.\n"
    docs = {key: text for base in request.__mro__[::-1] for key, text in _docs(base).items()}
    for field in msgspec.structs.fields(request):
        if field.name != "id":
            optional = "" if field.required else ", optional"
            yield f"- `{field.encode_name}`{optional}. {docs.get(field.name, '')}".rstrip()
    yield ""


def _docs(base: type) -> dict[str, str]:
    return attribute_docs(base) if base.__module__.startswith("parlour") else {}
