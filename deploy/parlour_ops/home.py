"""`PARLOUR_HOME`: where a hall keeps its secrets, data and logs."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Final, Self, TypeVar
from urllib.parse import quote

import msgspec
import platformdirs

from parlour import ErrorCode, ParlourError
from parlour._protocol.credentials import account_url, new_password
from parlour._system.atomic_file import atomic_file

FORMAT: Final = 1
"""The version of the format of the JSON files in a home."""
LOCAL_PLAYER: Final = "local"
"""The account that `up` makes for its sign-in link."""
DATABASE_FOLDER: Final = "database"
_SECRETS: Final = "secrets.json"
_BROKER_FOLDERS: Final = "rabbitmq-*"

T = TypeVar("T")


class Secrets(msgspec.Struct, frozen=True):
    broker: str
    redis: str
    operator: str
    visitor: str
    format: int = 1


class Home:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self.operator_url_file = self.path / "operator.url"
        self.web_url_file = self.path / "web.url"
        self._public_url_file = self.path / "public.url"

    def roster_file(self, course_id: str) -> Path:
        """The file with the path of a course's gradebook and, on a second line, its encoding."""
        return self.path / ("roster.path" if course_id in ("", "1") else f"roster-{course_id}.path")

    @classmethod
    def from_environment(cls) -> Self:
        return cls(Path(os.environ.get("PARLOUR_HOME") or platformdirs.user_data_dir("parlour")))

    def folder(self, name: str) -> Path:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.path / name).mkdir(mode=0o700, exist_ok=True)
        return self.path / name

    def write(self, path: Path, content: str | bytes) -> None:
        """Replace a file in one step and on disk, readable by its owner alone."""
        self.folder(".")
        with atomic_file(path) as draft:
            draft.write(content.encode() if isinstance(content, str) else content)

    def save(self, name: str, value: object) -> None:
        """Write JSON, and a spare copy of it."""
        for path in self._copies(name):
            self.folder(str(path.parent.relative_to(self.path)))
            self.write(path, msgspec.json.encode(value))

    def load(self, name: str, kind: type[T]) -> T | None:
        """Return the saved value or its spare copy, or None if neither can be read."""
        for path in self._copies(name):
            with suppress(FileNotFoundError, ValueError, RecursionError):
                value = msgspec.json.decode(path.read_bytes(), type=kind)
                if getattr(value, "format", FORMAT) > FORMAT:
                    raise ParlourError(ErrorCode.BAD_STORE, f"a later Parlour wrote {path}")
                return value
        return None

    def has(self, name: str) -> bool:
        """Return whether a file with this name was saved, even if it cannot be read."""
        return any(path.exists() for path in self._copies(name))

    def forget(self, name: str) -> None:
        for path in self._copies(name):
            path.unlink(missing_ok=True)

    def secrets(self) -> Secrets:
        """Return the hall's passwords, and generate them the first time."""
        if self.has_lost_secrets():
            raise ParlourError(
                ErrorCode.BAD_STORE,
                f"{self.path / _SECRETS} is missing or damaged; "
                "`parlour down` and then `parlour up` make a new one, and lose nothing",
            )
        return self.load(_SECRETS, Secrets) or self.renew_secrets()

    def has_lost_secrets(self) -> bool:
        were_used = self.has(_SECRETS) or any(self.path.glob(_BROKER_FOLDERS))
        return were_used and self.load(_SECRETS, Secrets) is None

    def renew_secrets(self) -> Secrets:
        """Generate new passwords. Call this only while the hall is down."""
        self.clear_broker()
        fresh = Secrets(new_password(), new_password(), new_password(), new_password())
        self.write(self.path / _SECRETS, msgspec.json.encode(fresh))
        return fresh

    def clear_broker(self) -> None:
        """Delete RabbitMQ's data. The next start remakes its users from the secrets and Redis."""
        for folder in self.path.glob(_BROKER_FOLDERS):
            shutil.rmtree(folder)

    def sqlite_url(self, folder: str = DATABASE_FOLDER) -> str:
        return f"sqlite:///{quote(str(self.path / folder / 'hall.sqlite'))}"

    def operator_url(self) -> str:
        return _read_url(self.operator_url_file)

    def web_url(self) -> str:
        """The address of the hall's pages, with a slash at its end."""
        if self.operator_url_file.exists() and not self.web_url_file.exists():
            raise ParlourError(ErrorCode.NO_HALL, "this host does not serve the hall's pages")
        return _read_url(self.web_url_file)

    def url_for_players(self, hall_url: str) -> str:
        """Return the players' URL of the hall that a command reached at `hall_url`."""
        if self._public_url_file.exists() and hall_url == self.operator_url():
            return _read_url(self._public_url_file)
        return hall_url

    def announce(
        self, operator_url: str, web_url: str | None, public_url: str | None = None
    ) -> None:
        """Tell later commands where the running hall is."""
        self.write(self.operator_url_file, operator_url)
        if web_url:
            self.write(self.web_url_file, web_url)
        else:
            self.web_url_file.unlink(missing_ok=True)
        self.write(self._public_url_file, public_url or operator_url)

    def withdraw(self) -> None:
        for path in (self.operator_url_file, self.web_url_file, self._public_url_file):
            path.unlink(missing_ok=True)

    def _copies(self, name: str) -> tuple[Path, Path]:
        return self.path / name, self.path / "spare" / Path(name).name


def _read_url(path: Path) -> str:
    if not path.exists():
        raise ParlourError(ErrorCode.NO_HALL, "no hall is running; start one with `parlour up`")
    return path.read_text().strip()


def broker_url(name: str, password: str, port: int) -> str:
    return account_url(f"amqp://127.0.0.1:{port}/", name, password)
