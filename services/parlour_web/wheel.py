"""The release that this hall runs, as a wheel that installs anywhere without a compiler."""

import asyncio
import csv
import hashlib
import io
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from importlib.metadata import Distribution, distributions
from importlib.util import find_spec
from pathlib import Path
from typing import Final
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from aiohttp import web

TAG: Final = "py3-none-any"
_WHEEL: Final = f"Wheel-Version: 1.0\nGenerator: parlour\nRoot-Is-Purelib: true\nTag: {TAG}\n"
_METADATA: Final = ("METADATA", "entry_points.txt", "top_level.txt")
"""The installer's own files are left out: they name paths and URLs of this machine."""
_CODE: Final = ("*.py", "*.pyi", "py.typed", "*.lua", "*.js")
_DATA: Final = ("*.bin", "*.css", "*.npy", "*.svg", "templates/*.html", "stack/*.conf")
_STARTERS: Final = ("starters/*.txt", "starters/*/*.txt")


class Wheel:
    """Anyone may download it. It is made at the first request, and kept."""

    def __init__(self, installed: Distribution | None = None) -> None:
        # A checkout also has an egg-info folder, which is no installation.
        self._installed = installed or next(
            each for each in distributions(name="parlour") if each.read_text("WHEEL")
        )
        self._release = f"parlour-{self._installed.version}"
        self.address = f"/{self._release}-{TAG}.whl"
        self._contents = b""
        self._making = asyncio.Lock()

    async def download(self, _: web.Request) -> web.Response:
        async with self._making:
            self._contents = self._contents or await asyncio.to_thread(self._make)
        return web.Response(body=self._contents, content_type="application/zip")

    def _make(self) -> bytes:
        info = f"{self._release}.dist-info"
        files = {name: path.read_bytes() for name, path in sorted(_sources(self._installed))}
        for name in _METADATA:
            files[f"{info}/{name}"] = (self._installed.read_text(name) or "").encode()
        files[f"{info}/WHEEL"] = _WHEEL.encode()
        files[f"{info}/RECORD"] = _record(files, f"{info}/RECORD")
        packed = io.BytesIO()
        with ZipFile(packed, "w") as archive:
            for name, contents in files.items():
                entry = ZipInfo(name)  # with a fixed date, so one release is always the same bytes
                entry.external_attr = 0o100644 << 16
                archive.writestr(entry, contents, ZIP_DEFLATED)
        return packed.getvalue()


def _sources(installed: Distribution) -> Iterator[tuple[str, Path]]:
    """Each file's name in the wheel, and its place on this machine."""
    for package in (installed.read_text("top_level.txt") or "").split():
        listed = [file for file in installed.files or () if file.parts[0] == package]
        found = {file.as_posix(): Path(file.locate()) for file in listed} or _in_checkout(package)
        for name, path in found.items():
            if any(map(Path(name).match, (*_CODE, *_DATA, *_STARTERS))):
                yield name, path


def _in_checkout(package: str) -> dict[str, Path]:
    """An editable installation lists no files. Hidden ones and links are no part of a release."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"{package} is gone: install Parlour again")
    folder = Path(spec.origin).parent.resolve()
    found = {path.relative_to(folder.parent).as_posix(): path for path in folder.rglob("*")}
    return {
        name: path
        for name, path in found.items()
        if "/." not in name and path.is_file() and path.resolve() == path
    }


def _record(files: dict[str, bytes], own_name: str) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    for name, contents in files.items():
        digest = urlsafe_b64encode(hashlib.sha256(contents).digest()).rstrip(b"=").decode()
        rows.writerow([name, f"sha256={digest}", len(contents)])
    rows.writerow([own_name, "", ""])
    return text.getvalue().encode()
