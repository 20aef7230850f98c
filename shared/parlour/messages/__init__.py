"""The messages between clients and a hall. Commands are imperatives; news is in the past tense."""

from typing import Annotated, TypeAlias

import msgspec

from parlour._text import snake_case

Id: TypeAlias = Annotated[str, msgspec.Meta(max_length=64)]
Secret: TypeAlias = Annotated[str, msgspec.Meta(min_length=16, max_length=128)]
Count: TypeAlias = Annotated[int, msgspec.Meta(ge=0, le=2**31)]


class Message(msgspec.Struct, kw_only=True, omit_defaults=True, tag=snake_case, tag_field="type"):
    """One item of a list on the wire. A field that has its default value is left out."""


class Request(Message, kw_only=True):
    """A command that gets a reply. Sent again with the same `id`, it has its effect once."""

    id: Id = ""


class Reply(Message, kw_only=True):
    """The answer to the request with this `id`."""

    id: Id = ""


class Done(Reply, kw_only=True):
    """The request was carried out."""


class Error(Reply, kw_only=True):
    """A message was refused, and changed nothing."""

    code: str
    message: str
    game_id: Id | None = None
    retry_after: float | None = None
    """Seconds after which the same request may be sent again, if it was only turned away."""
