"""Telling a bot's answer from whatever else it prints."""

from typing import Any, Final

import msgspec

from parlour._agent.interface import Answer, breach
from parlour._protocol.violations import MALFORMED
from parlour._text import printable
from parlour.messages.games import MAX_MOVE, Play, YourTurn

EXAMPLE: Final = 'an answer is a line such as {"move": "KH"}'

_objects: Final = msgspec.json.Decoder(dict[str, Any])


def read_answer(line: bytes, turn: YourTurn) -> Answer | None:
    """Return None if the line is not an answer to this turn. Unknown fields are ignored."""
    try:
        fields = _objects.decode(line)
    except (ValueError, RecursionError):
        return None
    if fields.get("turn") not in (None, turn.turn):
        return None
    match {"type": "play"} | fields:
        case {"type": "play", "move": str(move)} if len(move) <= MAX_MOVE:
            return Play(game_id=turn.game_id, turn=turn.turn, move=move)
        case {"type": "play", "move": _}:
            shown = printable(line.decode(errors="replace").strip(), 80)
            return breach(turn, MALFORMED, f"the move in {shown} is not a short text; {EXAMPLE}")
        case {"type": "play" | "report_breach", "contract": str(code), "message": str(message)}:
            return breach(turn, code, message)
    return None
