"""A finished game as one HTML file, which needs no server."""

import gzip
from datetime import datetime
from pathlib import Path
from random import Random
from typing import Final

import msgspec
from msgspec.structs import replace

from parlour import ErrorCode, GameResult, ParlourError, Record, find_game
from parlour._house.bots import searcher
from parlour._house.coach import Review
from parlour._protocol.violations import CONTRACTS
from parlour._referee.outbox import event_numbers
from parlour_web.assets import drawing_of, game_assets, static_assets
from parlour_web.frames import FrameBuilder
from parlour_web.gateway.masthead import Masthead
from parlour_web.pages.html import Page, whole_page

MAX_FRAMES: Final = 250_000
"""The limit on a game's events multiplied by its points of view."""


class _Viewpoint(msgspec.Struct, frozen=True):
    seat: int | None
    concealed: bool


class _Track(msgspec.Struct, frozen=True):
    viewpoint: _Viewpoint
    frames: list[msgspec.Raw]


class _Fault(msgspec.Struct, frozen=True):
    seat: int
    contract: str
    rule: str
    message: str | None
    move: str | None


class TournamentEntry(msgspec.Struct, frozen=True):
    """The tournament that a game belongs to, and its entrants by seat."""

    id: str
    name: str
    entrants: list[str | None]


class _Replay(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    game: str
    drawing: str
    players: list[str]
    result: GameResult
    started: datetime
    withheld: bool
    chosen_deal: bool
    thinking_ms: list[int]
    substituted: list[int]
    table: str | None
    ejections: list[_Fault]
    tracks: list[_Track]
    """The page opens on the first track."""
    masthead: Masthead | None = None
    """None for a page that is saved, and so belongs to no hall."""
    has_coach: bool
    review: Review | None = None
    tournament: TournamentEntry | None = None
    log: str | None = None
    """What the viewer's submission printed."""


def write_replay(
    record: Record, out: Path | str, seat: int | None = None, concealed: bool = False
) -> None:
    """Write a verified record as a page.

    It opens on the view of `seat`, or else with everything shown. If `concealed`, the file holds
    nothing but what `seat`, or a spectator, saw.
    """
    page = replay_page(record, seat, concealed=concealed)
    try:
        Path(out).write_text(page.html, encoding="utf-8")
    except OSError as error:
        raise ParlourError(ErrorCode.BAD_FILE, f"cannot write {out}: {error.strerror}") from None


def replay_page(
    record: Record,
    seat: int | None = None,
    *,
    concealed: bool = False,
    masthead: Masthead | None = None,
    tournament: TournamentEntry | None = None,
    log: str | None = None,
    review: Review | None = None,
) -> Page:
    replay = replay_data(record, seat, concealed=concealed, review=review)
    replay = replace(replay, tournament=tournament, log=log, masthead=masthead)
    return whole_page(
        f"{record.game} {record.id} · Parlour",
        "parlour_web/viewer.js",
        static_assets() | game_assets(record.game),
        gzip.compress(msgspec.json.encode(replay), compresslevel=6, mtime=0),
        is_in_hall=masthead is not None,
    )


def replay_data(
    record: Record,
    seat: int | None = None,
    *,
    concealed: bool = False,
    review: Review | None = None,
) -> _Replay:
    viewpoints = [_Viewpoint(seat, concealed or seat is not None)]
    if not concealed:
        others = [_Viewpoint(None, False), _Viewpoint(None, True)]
        others += [_Viewpoint(each, True) for each in range(len(record.players))]
        viewpoints += [other for other in others if other != viewpoints[0]]
    if len(viewpoints) * len(record.events) > MAX_FRAMES:
        raise ParlourError(
            ErrorCode.TOO_LARGE,
            f"a replay holds at most {MAX_FRAMES:,} frames, and this game has "
            f"{len(record.events):,} for each of {len(viewpoints)} points of view",
        )
    return _Replay(
        id=record.id,
        game=record.game,
        drawing=drawing_of(record.game),
        players=record.players,
        result=record.result(),
        started=record.started,
        withheld=record.withheld,
        chosen_deal=record.chosen_deal,
        thinking_ms=record.thinking_ms,
        substituted=record.substituted,
        table=record.table,
        ejections=_faults(record, viewpoints[0] if concealed else None),
        tracks=[_track(record, viewpoint, review) for viewpoint in viewpoints],
        has_coach=searcher(find_game(record.game)) is not None,
        review=review,
    )


def _track(record: Record, viewpoint: _Viewpoint, review: Review | None) -> _Track:
    game = find_game(record.game)
    view = game.observe(len(record.players), game.read_options(record.options), viewpoint.seat)
    builder = FrameBuilder(game.name, view, record.players)
    events = game.read_events(msgspec.to_builtins(record.events))
    builder.mark_moves(
        event_numbers(events, record.timed_out or []),
        event_numbers(events, record.by_substitute or []),
    )
    if viewpoint.concealed:
        events = [game.conceal(event, viewpoint.seat) for event in events]
    mistakes = review.mistakes if review and review.seat == viewpoint.seat else []
    frames = []
    for event in events:
        frame = builder.next_frame(event)
        if any(mistake.event == frame.number + 1 for mistake in mistakes):
            frame = replace(frame, legal=list(view.imagine(Random(0)).legal()))
        frames.append(msgspec.Raw(msgspec.json.encode(frame)))
    return _Track(viewpoint, frames)


def _faults(record: Record, only: _Viewpoint | None) -> list[_Fault]:
    """List the ejections. Their details can name cards, so a concealed replay hides others'."""
    rules = {**CONTRACTS, **find_game(record.game).contracts}
    faults = []
    for ejection in record.ejections:
        is_shown = only is None or only.seat == ejection.seat
        details = (ejection.message, ejection.move) if is_shown else (None, None)
        rule = rules.get(ejection.contract, "")
        faults.append(_Fault(ejection.seat, ejection.contract, rule, *details))
    return faults
