"""What a home remembers of its hall in containers."""

from typing import Final

import msgspec

from parlour_ops.home import FORMAT, Home
from parlour_ops.stack.layout import Layout, load_layout
from parlour_ops.stack.local.process_list import HALL_PROCESSES
from parlour_ops.stack.ports import Ports
from parlour_ops.stack.servers import read_settings

ENVIRONMENT_FILE: Final = "compose.env"
_FILE: Final = "containers.json"


class ComposeState(msgspec.Struct):
    project: str = ""
    """Compose's name for the hall. The names of its volumes begin with this."""
    checkout: str = ""
    layout: Layout = Layout()
    own_ports: Ports | None = None
    ports: Ports | None = None
    """The ports that the containers last published."""
    is_current: bool = False
    """True if the containers were started more recently than a local hall in the same home."""
    has_data: bool = False
    format: int = FORMAT

    def save(self, home: Home) -> None:
        home.save(_FILE, self)


def load_state(home: Home) -> ComposeState:
    if state := home.load(_FILE, ComposeState):
        return state
    if not (home.path / ENVIRONMENT_FILE).exists():
        return ComposeState()
    # The first release kept only this file.
    settings = read_settings((home.path / ENVIRONMENT_FILE).read_text(errors="replace"))
    broker, web = settings.get("PARLOUR_PORT", ""), settings.get("PARLOUR_WEB_PORT", "")
    given = {"broker": broker, "web": web}
    ports = Ports(**{name: int(text) for name, text in given.items() if text.isdecimal()})
    days = settings.get("PARLOUR_KEEP_DAYS", "")
    is_open = home.operator_url_file.exists() and not home.has(HALL_PROCESSES)
    return ComposeState(
        project=settings.get("COMPOSE_PROJECT_NAME", ""),
        layout=Layout(keep_days=int(days) if days.isdecimal() else None),
        own_ports=ports,
        ports=ports,
        is_current=is_open or not (home.path / "redis").exists(),
    )


def is_in_containers(home: Home) -> bool:
    return load_state(home).is_current


def current_layout(home: Home) -> Layout:
    state = load_state(home)
    return state.layout if state.is_current else load_layout(home)
