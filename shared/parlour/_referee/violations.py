"""The contracts that bind a player in every game. Each game adds its rules to them."""

from typing import Final

TIMEOUT: Final = "timeout"
CRASH: Final = "crash"
MALFORMED: Final = "malformed"

CONTRACTS: Final = {
    TIMEOUT: "Answer a turn within the time left.",
    CRASH: "Do not raise an exception or exit during a game.",
    MALFORMED: "Answer a turn with a well-formed message whose move is text.",
}
