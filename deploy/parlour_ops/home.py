"""`PARLOUR_HOME`: where a hall keeps its secrets, data and logs."""

import os
from pathlib import Path
from typing import Self

import msgspec
import platformdirs

from parlour._protocol import account_url, new_password
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError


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

    @classmethod
    def from_environment(cls) -> Self:
        return cls(Path(os.environ.get("PARLOUR_HOME") or platformdirs.user_data_dir("parlour")))

    def folder(self, name: str) -> Path:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.path / name).mkdir(mode=0o700, exist_ok=True)
        return self.path / name

    def write(self, path: Path, content: str | bytes) -> None:
        """Replace a file in one step, readable by its owner alone."""
        self.folder(".")
        draft = path.with_name(f"{path.name}.{os.getpid()}")
        draft.touch(mode=0o600)
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)

    def secrets(self) -> Secrets:
        """Generated the first time that they are needed."""
        path = self.path / "secrets.json"
        if not path.exists():
            fresh = Secrets(new_password(), new_password(), new_password(), new_password())
            self.write(path, msgspec.json.encode(fresh))
        return msgspec.json.decode(path.read_bytes(), type=Secrets)

    def operator_url(self) -> str:
        return _read_url(self.operator_url_file)

    def web_url(self) -> str:
        """The address of the hall's pages, with a slash at its end."""
        return _read_url(self.web_url_file)

    def url_for_players(self, hall_url: str) -> str:
        """Where players reach the hall that a command reached at `hall_url`."""
        if self._public_url_file.exists() and hall_url == self.operator_url():
            return _read_url(self._public_url_file)
        return hall_url

    def announce(self, operator_url: str, web_url: str, public_url: str | None = None) -> None:
        """Tell later commands where the running hall is."""
        self.write(self.operator_url_file, operator_url)
        self.write(self.web_url_file, web_url)
        self.write(self._public_url_file, public_url or operator_url)

    def withdraw(self) -> None:
        for path in (self.operator_url_file, self.web_url_file, self._public_url_file):
            path.unlink(missing_ok=True)


def _read_url(path: Path) -> str:
    if not path.exists():
        raise ParlourError(ErrorCode.NO_HALL, "no hall is running; start one with `parlour up`")
    return path.read_text().strip()


def broker_url(name: str, password: str, port: int) -> str:
    return account_url(f"amqp://127.0.0.1:{port}/", name, password)
