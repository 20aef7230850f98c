"""What a sandboxed bot may use."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from parlour._bots.sandbox.library import allowed_modules


@dataclass(frozen=True)
class Limits:
    memory_mb: Annotated[int, Meta(ge=64, le=65_536)] = 512
    """The memory of all its processes together."""
    processes: Annotated[int, Meta(ge=1, le=256)] = 16
    threads: Annotated[int, Meta(ge=32, le=1024)] = 128
    scratch_mb: Annotated[int, Meta(ge=1, le=1024)] = 16
    output_mb: Annotated[int, Meta(ge=1, le=1024)] = 8
    """What it may print in one game."""
    packages: tuple[str, ...] = ("numpy",)
    """The installed Python distributions that it may import, beside Parlour."""
    house_bots: bool = False
    """Whether it may use the house bots, their weights and the coach."""

    @property
    def heap_mb(self) -> int:
        """The part of the memory that a runtime's collected heap may take."""
        return self.memory_mb * 3 // 4

    def require_packages(self) -> None:
        allowed_modules(self.packages)
