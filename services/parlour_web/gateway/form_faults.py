"""Says in plain words why a form was refused, from the types of its fields."""

from typing import Any

import msgspec
from msgspec import inspect

from parlour import find_game, game_names
from parlour._protocol.wire import readable_fields
from parlour.messages.tables import CreateTable


def form_fault(request: msgspec.Raw) -> str | None:
    """Return None if the request is not for a new table, or if no field of it is at fault."""
    form = readable_fields(request)
    if form.get("type") != "create_table" or form.get("game") not in list(game_names()):
        return None
    options, kind = form.get("options", {}), find_game(form["game"]).options
    try:
        msgspec.convert(options, kind, strict=False)
    except msgspec.ValidationError as error:
        if error.__cause__:  # the game's own check, which compares several options
            return str(error.__cause__).replace("_", " ")
        return _fault("options", options, inspect.type_info(kind))
    return _fault("form", form, inspect.type_info(CreateTable))


def request_fault(request: msgspec.Struct) -> str | None:
    """Return None unless a number or a text in the request is past its limit."""
    return _fault("form", msgspec.to_builtins(request), inspect.type_info(type(request)))


def _fault(name: str, value: Any, kind: inspect.Type) -> str | None:
    faults: list[str | None] = []
    match kind, value:
        case inspect.Metadata(type=inner), _:
            return _fault(name, value, inner)
        case inspect.UnionType(types=members), _ if value is not None:
            # An option may take one value or a list, and its type names the list last.
            kinds = [member for member in members if not isinstance(member, inspect.NoneType)]
            return _fault(name, value, kinds[-1 if isinstance(value, list) else 0])
        case inspect.StructType(fields=fields), dict():
            given = [field for field in fields if field.name in value]
            faults = [_fault(field.name, value[field.name], field.type) for field in given]
        case inspect.CollectionType(item_type=item_type) as items, list():
            faults = [_past_limit(name, len(value), items.min_length, items.max_length, "items")]
            faults += [_fault(name, item, item_type) for item in value]
        case inspect.StrType() as text, str():
            return _past_limit(name, len(value), text.min_length, text.max_length, "characters")
        case (inspect.IntType() as number, int()) | (
            inspect.FloatType() as number,
            int() | float(),
        ):
            return _past_limit(name, value, number.ge, number.le)
        case inspect.StrType(), int() | list():
            return f"{name.replace('_', ' ')} must be text, and not a number"
        case inspect.IntType(), _:
            return f"{name.replace('_', ' ')} must be a whole number"
    return next(filter(None, faults), None)


def _past_limit(
    name: str, value: float, least: float | None, most: float | None, unit: str = ""
) -> str | None:
    if least is not None and value < least:
        limit = f"at least {least:,.15g}"
    elif most is not None and value > most:
        limit = f"at most {most:,.15g}"
    else:
        return None
    return f"{name.replace('_', ' ')} must " + (f"have {limit} {unit}" if unit else f"be {limit}")
