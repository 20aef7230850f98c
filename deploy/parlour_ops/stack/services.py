"""A hall's services: the installed games' engines, and those with code of their own."""

from importlib.metadata import EntryPoint, entry_points

from parlour.registry import engine_names


def own_services() -> dict[str, EntryPoint]:
    """Each entry point is an async function that takes the `Settings`."""
    return {point.name: point for point in entry_points(group="parlour.services")}


def service_names() -> list[str]:
    return sorted({*own_services(), *engine_names()})
