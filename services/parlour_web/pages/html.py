"""The HTML around the scripts, and the content security policy that goes with it."""

import hashlib
from base64 import b64encode
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Final, NamedTuple

import msgspec

from parlour._text.templates import render_template
from parlour_web.assets import MEDIA_TYPES, static_assets

_ICON: Final = "parlour_web/icon.svg"


class Page(NamedTuple):
    html: str
    policy: str


def served_page(title: str, main: str, assets: Mapping[str, bytes], data: bytes) -> Page:
    """A page that loads `assets` from under /static/, and may talk to its own host."""
    addresses = {name: f"/static/{name}" for name in assets}
    return _page(title, main, addresses, data, source="'self'", peer="'self'", forms="'self'")


def whole_page(
    title: str, main: str, assets: Mapping[str, bytes], data: bytes, *, is_in_hall: bool
) -> Page:
    """A page that holds `assets`, and may talk to nobody. In a hall it may sign out."""
    addresses = {name: _data_url(name, contents) for name, contents in assets.items()}
    forms = "'self'" if is_in_hall else "'none'"
    return _page(title, main, addresses, data, source="data:", peer="'none'", forms=forms)


def _page(
    title: str,
    main: str,
    addresses: dict[str, str],
    data: bytes,
    *,
    source: str,
    peer: str,
    forms: str,
) -> Page:
    scripts = {name: url for name, url in addresses.items() if name.endswith(".js")}
    styles = (url for name, url in addresses.items() if name.endswith(".css"))
    imports = msgspec.json.encode({"imports": scripts})
    digest = b64encode(hashlib.sha256(imports).digest()).decode()
    policy = (
        f"default-src 'none'; script-src {source} 'sha256-{digest}'; style-src {source}; "
        f"img-src data:; connect-src {peer}; base-uri 'none'; form-action {forms}; "
        "require-trusted-types-for 'script'"
    )
    text = render_template(
        "parlour_web",
        "page.html",
        policy=policy,
        title=title,
        icon=_data_url(_ICON, static_assets()[_ICON]),
        styles=styles,
        imports=imports.decode(),
        main=scripts[main],
        data=b64encode(data).decode(),
    )
    return Page(text, policy)


def media_type(name: str) -> str:
    return MEDIA_TYPES[PurePosixPath(name).suffix]


def _data_url(name: str, contents: bytes) -> str:
    return f"data:{media_type(name)};charset=utf-8;base64,{b64encode(contents).decode()}"
