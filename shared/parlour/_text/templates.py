"""HTML from a package's Jinja2 templates. Every value is escaped."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined


@cache
def _environment(package: str) -> Environment:
    return Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def render_template(package: str, name: str, /, **values: object) -> str:
    """`name` is a file in the package's folder `templates`."""
    return _environment(package).get_template(name).render(values)
