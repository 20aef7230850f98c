"""The link that signs a browser in as the player at this machine."""

import ipaddress
import itertools
from typing import Final

import aiohttp
import msgspec
from cryptography.hazmat.primitives.hashes import SHA256
from yarl import URL

from parlour import ErrorCode, ParlourError
from parlour._protocol.credentials import new_password
from parlour._protocol.names import OPERATOR
from parlour._remote.event_loop import run_client, with_client
from parlour.client import Client
from parlour.messages import Done
from parlour.messages.accounts import AccountsListed, AddAccount, ListAccounts
from parlour_ops.home import LOCAL_PLAYER, Home
from parlour_ops.stack.compose.compose_state import current_layout
from parlour_ops.stack.tls import read_certificate

PLAYER_FILE: Final = "player.json"


class _Player(msgspec.Struct, frozen=True):
    name: str
    password: str
    format: int = 1


def signin_link(home: Home) -> str:
    """Return a link that works once, within an hour. The first call makes the player's account."""

    async def ticket(operator: Client) -> str:
        return await _ticket(home, await _local_player(home, operator))

    # Browsers never send the part after #, so no log or link preview can use up the ticket.
    return f"{home.web_url()}#ticket={with_client(home.operator_url(), ticket)}"


def operator_link(home: Home) -> str:
    operator = _Player(OPERATOR, URL(home.operator_url()).password or "")
    return f"{home.web_url()}sign-in#ticket={run_client(_ticket(home, operator))}"


async def _local_player(home: Home, operator: Client) -> _Player:
    listed = await operator.request(ListAccounts(), AccountsListed)
    taken = {name.casefold() for name in listed.names}
    player = home.load(PLAYER_FILE, _Player)
    if player is None:
        numbered = (f"{LOCAL_PLAYER}{number}" for number in itertools.count(2))
        names = itertools.chain([LOCAL_PLAYER], numbered)
        player = _Player(next(name for name in names if name not in taken), new_password())
        home.write(home.path / PLAYER_FILE, msgspec.json.encode(player))
    if player.name not in taken:
        await operator.request(AddAccount(name=player.name, password=player.password), Done)
    return player


async def _ticket(home: Home, player: _Player) -> str:
    url, trust = _gateway(home)
    claim = {"name": player.name, "password": player.password}
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(30)) as session,
            session.post(url / "tickets", json=claim, ssl=trust) as response,
        ):
            if response.status == 401 and player.name != OPERATOR:
                raise ParlourError(
                    ErrorCode.REFUSED,
                    f"the account '{player.name}' is now someone else's; "
                    f"delete {home.path / PLAYER_FILE} to get a new one",
                )
            if not response.ok:
                raise ParlourError(ErrorCode.REFUSED, f"no sign-in link: {await response.text()}")
            return str((await response.json())["ticket"])
    except (aiohttp.ClientError, TimeoutError):
        raise ParlourError(
            ErrorCode.UNREACHABLE, f"the web service at {url} does not answer"
        ) from None


def _gateway(home: Home) -> tuple[URL, aiohttp.Fingerprint | bool]:
    """Return the web service's local address, and how to check its certificate.

    The public name is not used, since it may not lead to this machine from the inside.
    """
    url, exposure = URL(home.web_url()), current_layout(home).exposure
    if url.scheme == "http" or exposure is None:
        return url, True
    address = ipaddress.ip_address(exposure.address)
    loopback = "127.0.0.1" if address.version == 4 else "::1"
    certificate = read_certificate(home, exposure)
    host = loopback if address.is_unspecified else exposure.address
    return url.with_host(host), aiohttp.Fingerprint(certificate.fingerprint(SHA256()))
