"""Learning a browser's own address and scheme from a reverse proxy that the operator trusts."""

import ipaddress
from collections.abc import Sequence
from typing import TypeAlias

from aiohttp import web

from parlour import ErrorCode, ParlourError
from parlour._text import printable

Network: TypeAlias = ipaddress.IPv4Network | ipaddress.IPv6Network


def read_proxies(text: str) -> list[Network]:
    try:
        return [ipaddress.ip_network(word) for word in text.replace(",", " ").split()]
    except ValueError:
        raise ParlourError(
            ErrorCode.BAD_SETTING,
            f"PARLOUR_WEB_PROXIES lists addresses or networks, not '{printable(text)}'",
        ) from None


def as_forwarded(request: web.Request, proxies: Sequence[Network]) -> web.Request:
    """Give a request its browser's address: the last in the header that no trusted proxy has.

    A browser could make up the addresses before that one.
    """

    def is_proxy(address: str | None) -> bool:
        try:
            return any(ipaddress.ip_address(address or "") in network for network in proxies)
        except ValueError:
            return False

    if not is_proxy(request.remote):
        return request
    chain = ",".join(request.headers.getall("X-Forwarded-For", ())).replace(",", " ").split()
    remote = next((hop for hop in reversed(chain) if not is_proxy(hop)), request.remote or "")
    is_secure = request.headers.get("X-Forwarded-Proto", request.scheme) == "https"
    return request.clone(remote=remote, scheme="https" if is_secure else "http")
