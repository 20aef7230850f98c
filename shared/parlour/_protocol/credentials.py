"""An account's password and URL."""

import secrets

from yarl import URL


def new_password() -> str:
    return secrets.token_hex(16)


def account_url(hall_url: str, name: str, password: str) -> str:
    return str(URL(hall_url).with_user(name).with_password(password))
