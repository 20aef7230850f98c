"""The loopback ports of a local hall. They are remembered, since accounts' URLs name one."""

import socket
from collections.abc import Collection
from contextlib import suppress
from typing import Final

import msgspec

from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour_ops.home import Home


class Ports(msgspec.Struct, frozen=True):
    broker: int = 5672
    admin: int = 15672
    distribution: int = 25672
    epmd: int = 14369
    redis: int = 16379
    web: int = 8080
    tls: int = 5671


USUAL_PORTS: Final = Ports()


def load_ports(home: Home) -> Ports | None:
    with suppress(FileNotFoundError):
        return msgspec.json.decode((home.path / "ports.json").read_bytes(), type=Ports)
    return None


def choose_ports(home: Home) -> Ports:
    chosen: list[int] = []
    for wanted in msgspec.structs.astuple(load_ports(home) or USUAL_PORTS):
        chosen.append(free_port(wanted, chosen))
    home.write(home.path / "ports.json", msgspec.json.encode(Ports(*chosen)))
    return Ports(*chosen)


def free_port(wanted: int, reserved: Collection[int] = ()) -> int:
    """`wanted`, or the next free one. The system's own choice could go to any outgoing socket."""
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
