"""Telling a bot's answers from whatever else it prints."""

from typing import Any, Final

import msgspec

from parlour._agent import Answer, breach
from parlour._text import printable
from parlour._violations import MALFORMED
from parlour.messages.games import MAX_MOVE, Play, YourTurn

EXAMPLE: Final = 'an answer is a line such as {"move": "KH"}'

_ANSWER_KEYS: Final = {"type", "game_id", "turn", "move"}
_REPORT_KEYS: Final = {"type", "game_id", "turn", "contract", "message"}
_objects: Final = msgspec.json.Decoder(dict[str, Any])


def read_answer(line: bytes, turn: YourTurn) -> tuple[Answer, bool] | None:
    """None if the line is no answer to this turn. The flag says that it has no other keys."""
    try:
        fields = _objects.decode(line)
    except (ValueError, RecursionError):
        return None
    if fields.get("type", "play") not in ("play", "report_breach") or fields.get("turn") not in (
        None,
        turn.turn,
    ):
        return None
    contract, message, move = fields.get("contract"), fields.get("message"), fields.get("move")
    if isinstance(contract, str) and isinstance(message, str) and fields.keys() <= _REPORT_KEYS:
        return breach(turn, contract, message), True
    is_bare = fields.keys() <= _ANSWER_KEYS
    if isinstance(move, str) and len(move) <= MAX_MOVE:
        return Play(game_id=turn.game_id, turn=turn.turn, move=move), is_bare
    if is_bare and "move" in fields:
        shown = printable(line.decode(errors="replace").strip(), 80)
        return breach(turn, MALFORMED, f"the move in {shown} is not a short text; {EXAMPLE}"), True
    return None
