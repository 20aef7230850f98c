"""The contracts that bind a player in every game. Each game adds its rules to them."""

from typing import Final

TIMEOUT: Final = "timeout"
CRASH: Final = "crash"
MALFORMED: Final = "malformed"

MEMORY_LIMIT: Final = "memory-limit"
PROCESS_LIMIT: Final = "process-limit"
SCRATCH_LIMIT: Final = "scratch-limit"
OUTPUT_LIMIT: Final = "output-limit"
PROCESSOR_LIMIT: Final = "processor-limit"

CONTRACTS: Final = {
    TIMEOUT: "Answer a turn within the time left.",
    CRASH: "Do not raise an exception or exit during a game.",
    MALFORMED: "Answer a turn with a well-formed message whose move is text.",
    MEMORY_LIMIT: "In a sandbox, keep within its memory.",
    PROCESS_LIMIT: "In a sandbox, keep within its number of processes and threads.",
    SCRATCH_LIMIT: "In a sandbox, do not fill the scratch folder.",
    OUTPUT_LIMIT: "In a sandbox, keep within its limit on output.",
    PROCESSOR_LIMIT: "In a sandbox, do not run between your turns.",
}

ABSENT: Final = "absent"
"""The forfeit of an entrant who was not there when its game began."""
