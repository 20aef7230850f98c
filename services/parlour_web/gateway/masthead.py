"""The top of every page: who is signed in, and the menu for their role."""

from typing import Final, Literal, Self, TypeAlias

import msgspec

from parlour._protocol.names import OPERATOR, VISITOR, account_of

Role: TypeAlias = Literal["visitor", "guest", "member", "operator"]

_OWN_ROLES: Final[dict[str, Role]] = {VISITOR: "visitor", OPERATOR: "operator"}
_FOR_ALL: Final = {"/": "Lobby", "/leaders": "Leaderboards", "/tournaments": "Tournaments"}
_FOR_MEMBERS: Final = _FOR_ALL | {"/submissions": "Hand-ins"}
_MENUS: Final[dict[Role, dict[str, str]]] = {
    "visitor": _FOR_ALL,
    "guest": _FOR_ALL,
    "member": _FOR_MEMBERS,
    "operator": _FOR_MEMBERS | {"/accounts": "Accounts"},
}


class Masthead(msgspec.Struct, frozen=True):
    """masthead.js draws this on the pages that run scripts, and form_page.html on the others."""

    name: str | None = None
    role: Role | None = None
    """None while the hall has not said who is signed in."""
    menu: list[tuple[str, str]] = msgspec.field(default_factory=lambda: [*_FOR_ALL.items()])
    """Each entry's address and label."""

    @classmethod
    def of(cls, user: str, *, is_guest: bool) -> Self:
        """Return the masthead for a user of the broker."""
        role = _OWN_ROLES.get(user, "guest" if is_guest else "member")
        return cls(None if role == "visitor" else account_of(user), role, [*_MENUS[role].items()])
