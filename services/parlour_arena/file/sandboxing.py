"""Whether a tournament's bots play in the sandbox, and what to change when it stops one."""

from collections.abc import Iterable
from typing import Final

from parlour import ParlourError
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._protocol.violations import (
    CRASH,
    MEMORY_LIMIT,
    OUTPUT_LIMIT,
    PROCESS_LIMIT,
    PROCESSOR_LIMIT,
    SCRATCH_LIMIT,
    TIMEOUT,
)
from parlour_arena.file.tournament_file import TRUST_THEM, TournamentFile

_REMEDIES: Final = {
    CRASH: (
        "In the sandbox a bot has no network, and sees only its own file or folder. To let bots "
        "import a package, add it to `packages` under [limits]. To let them use the house bots, "
        "write `house_bots = true` there."
    ),
    TIMEOUT: "In the sandbox a bot has one core, and is stopped between its turns.",
    MEMORY_LIMIT: "To give bots more memory, raise `memory_mb` under [limits].",
    PROCESS_LIMIT: "To let bots run more, raise `processes` or `threads` under [limits].",
    SCRATCH_LIMIT: "To let bots write more, raise `scratch_mb` under [limits].",
    OUTPUT_LIMIT: "To let bots print more, raise `output_mb` under [limits].",
    PROCESSOR_LIMIT: "In the sandbox a bot may not run between its turns.",
}


def sandbox_for(file: TournamentFile) -> Sandbox | None:
    """Return the sandbox in which the file's bots play, or None if they need none."""
    if not file.is_sandboxed:
        return None
    try:
        return Sandbox.require(file.limits)
    except ParlourError as error:
        raise ParlourError(error.code, f"{error.message}. {TRUST_THEM}") from None


def remedies(contracts: Iterable[str]) -> list[str]:
    """For forfeits that the sandbox may have caused, the keys that would let the bots play."""
    found = [_REMEDIES[contract] for contract in dict.fromkeys(contracts) if contract in _REMEDIES]
    return [*found, TRUST_THEM] if found else []
