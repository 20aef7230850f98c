"""A hall's ports. They are remembered, since accounts' URLs name one."""

import socket
from collections.abc import Collection, Mapping
from contextlib import ExitStack, suppress
from typing import Final

import msgspec

from parlour import ErrorCode, ParlourError
from parlour_ops.home import FORMAT, Home


class Ports(msgspec.Struct, frozen=True):
    broker: int = 5672
    admin: int = 15672
    distribution: int = 25672
    epmd: int = 14369
    redis: int = 16379
    web: int = 8080
    tls: int = 5671
    format: int = FORMAT


PORT_OPTIONS: Final = {
    "broker": "port",
    "tls": "tls-port",
    "web": "web-port",
    "redis": "redis-port",
}
"""The ports that others connect to, and the option that sets each."""
USUAL_PORTS: Final = Ports()
OWN_PORTS_FILE: Final = "ports.json"
PORTS_IN_USE_FILE: Final = "run/listening.json"


class Reservation(ExitStack):
    """Keeps other halls off ports, also while no server listens on them.

    A hall holds the UDP port with the same number. The system frees it when the holder ends.
    """

    def __init__(self) -> None:
        super().__init__()
        self.descriptors: list[int] = []

    def take(self, wanted: int, avoided: Collection[int] = ()) -> int:
        """Reserve and return the `wanted` port, or the next free one."""
        while True:
            port = free_port(wanted, avoided)
            with suppress(OSError), ExitStack() as attempt:
                marker = attempt.enter_context(socket.socket(type=socket.SOCK_DGRAM))
                marker.bind(("127.0.0.1", port))
                self.descriptors.append(marker.fileno())
                self.push(attempt.pop_all())
                return port
            wanted = port + 1


def load_ports(home: Home) -> Ports | None:
    """Return the ports that the hall is listening on, or else the ones that it usually has."""
    return home.load(PORTS_IN_USE_FILE, Ports) or home.load(OWN_PORTS_FILE, Ports)


def choose_ports(own: Ports | None, chosen: Mapping[str, int], reservation: Reservation) -> Ports:
    """Reserve the hall's ports.

    A port that the operator chose must be free. Any other moves to the next free number.
    """
    for name, port in chosen.items():
        if reservation.take(port) != port:
            option = PORT_OPTIONS[name]
            raise ParlourError(
                ErrorCode.PORT_TAKEN,
                f"port {port} is taken, or needs root; free it, "
                f"give another --{option}, or use --unset {option}",
            )
    wanted = numbers(own or USUAL_PORTS)
    others = {
        name: reservation.take(port, set(wanted.values()) - {port})
        for name, port in wanted.items()
        if name not in chosen
    }
    return Ports(**chosen, **others)


def to_remember(ports: Ports, chosen: Collection[str]) -> Ports:
    """Return a new hall's own ports. One that an option chose must not outlast that option."""
    return msgspec.structs.replace(ports, **{name: numbers(USUAL_PORTS)[name] for name in chosen})


def numbers(ports: Ports) -> dict[str, int]:
    return {name: getattr(ports, name) for name in ports.__struct_fields__ if name != "format"}


def displaced(
    own: Ports, ports: Ports, chosen: Collection[str], used: Collection[str]
) -> list[str]:
    """Return a sentence for each port that is in the hall's URLs and had to move."""
    before, now = numbers(own), numbers(ports)
    return [
        f"Port {before[name]} is taken, so until the next start URLs need port {now[name]}. "
        f"`--{option} {now[name]}` keeps that."
        for name, option in PORT_OPTIONS.items()
        if name in used and name not in chosen and before[name] != now[name]
    ]


def free_port(wanted: int, reserved: Collection[int] = ()) -> int:
    """Return the `wanted` port, or the next free one.

    The system is not asked to choose, since it could give that port to an outgoing connection.
    """
    for port in range(wanted, 1 << 16):
        if port not in reserved:
            with suppress(OSError):
                # On macOS, a server on one of these addresses does not keep us off the other.
                for address in ("127.0.0.1", ""):
                    with socket.socket() as probe:
                        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                        probe.bind((address, port))
                return port
    raise OSError(f"no port from {wanted} up is free")


def require_own_address(address: str) -> None:
    try:
        socket.create_server((address, 0)).close()
    except OSError:
        raise ParlourError(
            ErrorCode.BAD_EXPOSURE, f"this machine has no address {address}"
        ) from None


def is_listening(port: int) -> bool:
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
        return True
    return False
