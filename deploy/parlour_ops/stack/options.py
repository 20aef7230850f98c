"""The options of `up`. Each stays in force until it is given again or unset."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any, Final

from yarl import URL

from parlour import ErrorCode, ParlourError
from parlour_ops.stack.layout import Layout, read_exposure, read_scale, read_services
from parlour_ops.stack.ports import PORT_OPTIONS
from parlour_ops.stack.servers import servers_to_start

_EXPOSURE: Final = ("listen", "public-host", "tls-cert", "tls-key")
NAMES: Final = (
    *("scale", *_EXPOSURE, *PORT_OPTIONS.values()),
    *("share", "servers", "database", "only", "keep-days"),
)
_UNSET_TOGETHER: Final = {
    "all": NAMES,
    **dict.fromkeys(_EXPOSURE[:2], (*_EXPOSURE, "share")),
    **dict.fromkeys(_EXPOSURE[2:], _EXPOSURE[2:]),
}


def revise(layout: Layout, given: Mapping[str, Any], unset: Sequence[str] = ()) -> Layout:
    """Return the layout with the `unset` options dropped and the `given` ones applied.

    An option whose value in `given` is None, False or empty was not given.
    """
    options = _options(layout)
    for word in (word for text in unset for word in text.lower().replace(",", " ").split()):
        name = word.lstrip("-").replace("_", "-")
        if name not in (*NAMES, "all"):
            raise ParlourError(
                ErrorCode.BAD_SETTING, f"--unset takes all, or any of {', '.join(NAMES)}"
            )
        for each in _UNSET_TOGETHER.get(name, [name]):
            options.pop(each, None)
    fresh = {name: value for name, value in given.items() if value not in (None, False, ())}
    scale = [*options.get("scale", ()), *fresh.get("scale", ())]
    return _layout(options | fresh | {"scale": scale})


def describe(layout: Layout) -> str:
    """Return the options as they would be typed, with any password left out."""
    words: list[str] = []
    for name, value in _options(layout).items():
        text = ",".join(value) if isinstance(value, list) else str(value)
        if name == "database" and not text.startswith("sqlite"):
            text = str(URL(text.strip()).with_password(None).with_query(None))
        words += [f"--{name}"] if value is True else [f"--{name}", text]
    return shlex.join(words) or "none"


def _options(layout: Layout) -> dict[str, Any]:
    options: dict[str, Any] = {"scale": [f"{name}={n}" for name, n in layout.replicas.items()]}
    if exposure := layout.exposure:
        values = exposure.address, exposure.host, exposure.certificate, exposure.key
        options |= zip(_EXPOSURE, values, strict=True)
    options |= {option: layout.ports.get(name) for name, option in PORT_OPTIONS.items()}
    options |= {"share": layout.is_shared, "servers": layout.servers, "only": layout.only}
    options |= {"database": layout.database, "keep-days": layout.keep_days}
    return {name: value for name, value in options.items() if value}


def _layout(options: Mapping[str, Any]) -> Layout:
    layout = Layout(
        replicas={name: n for name, n in read_scale(options["scale"]).items() if n > 1},
        exposure=read_exposure(*map(options.get, _EXPOSURE)),
        keep_days=options.get("keep-days"),
        ports={name: options[option] for name, option in PORT_OPTIONS.items() if option in options},
        is_shared=options.get("share", False),
        servers=options.get("servers"),
        database=options.get("database"),
        only=read_services(options["only"]) if "only" in options else [],
    )
    if len(set(layout.ports.values())) < len(layout.ports):
        raise ParlourError(ErrorCode.PORT_TAKEN, "two of the options name the same port")
    own = servers_to_start(layout)
    if layout.is_shared and (layout.exposure is None or len(own) < 2):
        raise ParlourError(
            ErrorCode.BAD_EXPOSURE,
            "--share goes with --listen and --public-host, on the host that runs both servers",
        )
    return layout
