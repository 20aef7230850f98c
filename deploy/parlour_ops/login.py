"""The URL that `parlour login` saved."""

from pathlib import Path

from parlour_ops.home import Home


def login_file() -> Path:
    return Home.from_environment().path / "login.url"


def saved_url() -> str | None:
    return login_file().read_text("utf-8").strip() if login_file().exists() else None


def default_url() -> str:
    """Return the operator's URL if a hall is running here, and otherwise the saved URL."""
    home = Home.from_environment()
    return (None if home.operator_url_file.exists() else saved_url()) or home.operator_url()
