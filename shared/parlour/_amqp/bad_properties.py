"""Keeps one malformed message from stalling a service's queue.

pamqp raises on a property that it cannot decode, such as a timestamp in nanoseconds, and that
closes the consumer's connection. With these changes the message has no sender, and is dropped.
They affect the whole process, so only services make them. A client hears only from the hall.
"""

from functools import cache

from pamqp import commands, decode, header


@cache
def tolerate_bad_properties() -> None:
    strict_unmarshal = header.ContentHeader.unmarshal

    def unmarshal(self: header.ContentHeader, data: bytes) -> None:
        try:
            strict_unmarshal(self, data)
        except Exception:
            self.properties = commands.Basic.Properties()

    def short_string(value: bytes) -> tuple[int, str]:
        end = value[0] + 1
        return end, value[1:end].decode(errors="replace")

    header.ContentHeader.unmarshal = unmarshal  # type: ignore[method-assign]
    decode.METHODS["shortstr"] = short_string
