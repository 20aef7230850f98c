"""How a hall is laid out. It is remembered from one start to the next."""

import ipaddress
import re
from collections.abc import Sequence
from typing import Final

import msgspec

from parlour import ErrorCode, ParlourError
from parlour_ops.home import FORMAT, Home
from parlour_ops.stack.services import service_names

LAYOUT_FILE: Final = "run/layout.json"
MAX_REPLICAS: Final = 8
_HOST_NAME: Final = re.compile(r"(?=.{1,253}$)[a-z0-9-]{1,63}(\.[a-z0-9-]{1,63})*")


class Exposure(msgspec.Struct, frozen=True):
    """How players on other machines reach the hall, always through TLS."""

    address: str
    host: str
    certificate: str | None = None
    """The path of the operator's certificate. If there is none, the hall makes its own."""
    key: str | None = None


class Layout(msgspec.Struct, frozen=True):
    replicas: dict[str, int] = {}
    exposure: Exposure | None = None
    keep_days: int | None = None
    ports: dict[str, int] = {}
    """The ports that the operator chose, by their names in `Ports`."""
    is_shared: bool = False
    """Whether services on other hosts can reach its servers."""
    servers: str | None = None
    """The file that names servers which run elsewhere."""
    only: list[str] = []
    database: str | None = None
    """The URL of a PostgreSQL."""
    format: int = FORMAT

    def services(self) -> list[str]:
        return [name for name in service_names() if name in (self.only or [name])]

    def processes(self) -> dict[str, str]:
        """The name of each replica's process, such as `tarot` and `tarot-2`, and its service."""
        return {
            service if number == 1 else f"{service}-{number}": service
            for service in self.services()
            for number in range(1, self.replicas.get(service, 1) + 1)
        }


def load_layout(home: Home) -> Layout:
    return home.load(LAYOUT_FILE, Layout) or Layout()


def save_layout(home: Home, layout: Layout) -> None:
    home.save(LAYOUT_FILE, layout)


def read_services(texts: Sequence[str]) -> list[str]:
    names = {name for text in texts for name in text.lower().replace(",", " ").split()}
    if not names or not names <= set(service_names()):
        raise ParlourError(
            ErrorCode.UNKNOWN_SERVICE, f"--only takes some of {', '.join(service_names())}"
        )
    return sorted(names)


def read_scale(pairs: Sequence[str]) -> dict[str, int]:
    replicas = {}
    scalable = [name for name in service_names() if name != "web"]  # it has one port
    for pair in (part for text in pairs for part in text.split(",")):
        service, _, count = (part.strip().lower() for part in pair.partition("="))
        if service not in scalable or count not in map(str, range(1, MAX_REPLICAS + 1)):
            raise ParlourError(
                ErrorCode.BAD_SCALE,
                f"--scale takes SERVICE=1 to {MAX_REPLICAS}, not '{pair}'; "
                f"the services are {', '.join(scalable)}",
            )
        replicas[service] = int(count)
    return replicas


def read_exposure(
    address: str | None, host: str | None, certificate: str | None, key: str | None
) -> Exposure | None:
    if not any((address, host, certificate, key)):
        return None
    if not (address and host) or bool(certificate) != bool(key):
        raise ParlourError(
            ErrorCode.BAD_EXPOSURE,
            "--listen goes with --public-host, and --tls-cert with --tls-key",
        )
    try:
        address = str(ipaddress.IPv4Address(address.strip()))
    except ValueError:
        raise ParlourError(
            ErrorCode.BAD_EXPOSURE,
            f"--listen takes an IPv4 address such as 0.0.0.0, not '{address}'",
        ) from None
    if not _HOST_NAME.fullmatch(host := host.strip().lower()):
        raise ParlourError(
            ErrorCode.BAD_EXPOSURE,
            f"--public-host takes a bare host name or IPv4 address, not '{host}'",
        )
    return Exposure(address, host, certificate, key)
