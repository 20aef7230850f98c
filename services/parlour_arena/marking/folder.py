"""How markings are kept on this machine.

ID/marking.json   the Marking
ID/KEY.result     a block's result, and beside it KEY.games with its records and logs
ID/lock           held by the process that is playing it
shown/LIST        when a list of deals was first shown to anybody
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from parlour import ErrorCode, ParlourError
from parlour._system.atomic_file import atomic_file
from parlour.messages.arena import Tournament
from parlour_course.marks import playing
from parlour_course.marks.plan import Marking
from parlour_course.marks.playing import BlockResult, KeptGame, PlayedBlock


class MarkingsFolder:
    def __init__(self, path: Path) -> None:
        self._path = path

    def note_shown(self, fingerprint: str) -> None:
        (self._path / "shown").mkdir(exist_ok=True)
        if self.shown_time(fingerprint) is None:
            with atomic_file(self._path / "shown" / fingerprint) as file:
                file.write(datetime.now(UTC).isoformat().encode())

    def shown_time(self, fingerprint: str) -> datetime | None:
        path = self._path / "shown" / fingerprint
        return datetime.fromisoformat(path.read_text("ascii")) if path.exists() else None

    def all(self) -> list[Marking]:
        return [self.load(path.parent.name) for path in self._path.glob("*/marking.json")]

    def public(self, marking: Marking) -> Tournament:
        tournament = marking.public(self.done(marking.id))
        if not marking.has_ended:
            with suppress(Timeout), FileLock(self._path / marking.id / "lock", timeout=0):
                tournament.state = "paused"
        return tournament

    def file(self, marking_id: str) -> Path:
        return self._path / marking_id / "marking.json"

    def load(self, marking_id: str) -> Marking:
        try:
            return msgspec.json.decode(self.file(marking_id).read_bytes(), type=Marking)
        except ValueError as error:
            message = f"{self.file(marking_id)} is damaged: {error}"
            raise ParlourError(ErrorCode.BAD_STORE, message) from None

    def save(self, marking: Marking) -> None:
        with atomic_file(self.file(marking.id)) as file:
            file.write(msgspec.json.encode(marking))

    def done(self, marking_id: str) -> set[str]:
        return {path.stem for path in (self._path / marking_id).glob("*.result")}

    def results(self, marking: Marking, runs: list[int] | None = None) -> dict[str, BlockResult]:
        keys = marking.block_keys(marking.readable_runs() if runs is None else runs)
        paths = {key: self._path / marking.id / f"{key}.result" for key in keys}
        return {
            key: playing.read_result(path.read_bytes())
            for key, path in paths.items()
            if path.exists()
        }

    def kept(self, marking: Marking, number: int) -> Iterator[tuple[int, KeptGame]]:
        for block in marking.blocks(number):
            if (self._path / marking.id / f"{block.key}.result").exists():
                packed = (self._path / marking.id / f"{block.key}.games").read_bytes()
                yield from enumerate(playing.read_games(packed), block.first)

    def save_block(self, marking_id: str, played: PlayedBlock) -> None:
        """The result comes last, since a block that has one is never played again."""
        for suffix, data in (("games", played.games), ("result", played.result)):
            with atomic_file(self._path / marking_id / f"{played.key}.{suffix}") as file:
                file.write(data)

    @contextmanager
    def changing(self, marking_id: str) -> Iterator[Marking]:
        with self.held(marking_id):
            yield (marking := self.load(marking_id))
            self.save(marking)

    @contextmanager
    def held(self, marking_id: str) -> Iterator[None]:
        (self._path / marking_id).mkdir(mode=0o700, exist_ok=True)
        try:
            with FileLock(self._path / marking_id / "lock", timeout=1):
                yield
        except Timeout:
            raise ParlourError(ErrorCode.BUSY, "another process is playing this marking") from None
