"""What a service is told through its environment."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from parlour.errors import ErrorCode, ParlourError


def setting(name: str) -> str:
    if not os.environ.get(name):
        raise ParlourError(ErrorCode.BAD_SETTING, f"a service needs {name} in its environment")
    return os.environ[name]


@dataclass(frozen=True)
class Settings:
    broker_url: str
    health_file: Path
    """Touched every second for as long as the service can do its work."""

    @classmethod
    def from_environment(cls) -> Self:
        return cls(setting("PARLOUR_BROKER_URL"), Path(setting("PARLOUR_HEALTH_FILE")))
