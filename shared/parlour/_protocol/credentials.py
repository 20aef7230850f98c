"""An account's password and URL."""

import secrets

from yarl import URL


def new_password() -> str:
    return secrets.token_hex(16)


def account_url(hall_url: str, name: str, password: str) -> str:
    """The URL spells out the virtual host `/`, since some clients read a bare slash as none."""
    url = URL(hall_url.strip())
    if url.raw_path == "/":
        url = url.with_path("/%2F", encoded=True, keep_query=True)
    return str(url.with_user(name).with_password(password))
