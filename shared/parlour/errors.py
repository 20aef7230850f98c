"""Errors, with a stable code for programs and a sentence for people.

docs/reference/errors.md is made from this file.
"""

from enum import StrEnum
from typing import Any


class ErrorCode(StrEnum):
    """What `ParlourError.code` can be. An `IllegalMove` has one of its game's codes instead."""

    # Messages that cannot be read, or are past a limit
    MALFORMED = "malformed"
    """The message is not JSON of the expected shape."""
    BAD_VERSION = "bad-version"
    """The body is in a version of the protocol that the hall does not speak."""
    TOO_LARGE = "too-large"
    """The input is past one of the limits of size."""
    TOO_FAST = "too-fast"
    """Too much was sent in too short a time. Wait, and try again."""
    TOO_MANY = "too-many"
    """The hall has as many unfinished tournaments as it may."""
    TOO_MANY_TABLES = "too-many-tables"
    """The account is at as many tables as it may be."""
    TOO_MUCH_WORK = "too-much-work"
    """The equity that was asked for would take too long."""
    BUSY = "busy"
    """The account has too many requests waiting, or another process is playing the tournament."""
    FORBIDDEN = "forbidden"
    """Only the host, the operator, or an account that may play can do that."""
    FAILED = "failed"
    """The service failed on this request. Its log says where."""

    # Reaching a hall
    BAD_URL = "bad-url"
    """The text is not an account's URL."""
    UNREACHABLE = "unreachable"
    """The hall cannot be reached."""
    REFUSED = "refused"
    """The name, the password or the sign-in link is wrong."""
    NO_ANSWER = "no-answer"
    """The hall was reached, but a service did not answer in time."""
    ALARM = "alarm"
    """The hall's RabbitMQ is short of disk or memory, and takes no messages."""
    NOT_CONNECTED = "not-connected"
    """The table handle has to be connected first."""
    NOT_YOUR_TURN = "not-your-turn"
    """The account has no open turn at this table."""

    # Things that do not exist, or not for this account
    UNKNOWN_GAME = "unknown-game"
    """No installed game has that name."""
    UNKNOWN_BOT = "unknown-bot"
    """There is no such house bot, file or program."""
    UNKNOWN_ACCOUNT = "unknown-account"
    """There is no such account."""
    UNKNOWN_TABLE = "unknown-table"
    """There is no such table, or it is private."""
    UNKNOWN_RECORD = "unknown-record"
    """There is no such finished game, or its record is closed to this account."""
    UNKNOWN_TOURNAMENT = "unknown-tournament"
    """There is no such tournament."""
    UNKNOWN_COURSE = "unknown-course"
    """There is no such course, or this account is not in it."""
    UNKNOWN_ASSIGNMENT = "unknown-assignment"
    """There is no such assignment in this account's courses."""
    UNKNOWN_SUBMISSION = "unknown-submission"
    """There is no such version, or its upload is not whole."""
    UNKNOWN_SERVICE = "unknown-service"
    """The hall has no service or log of that name."""

    # Tables and accounts
    BAD_PLAYERS = "bad-players"
    """The game is not for that number of players."""
    BAD_OPTION = "bad-option"
    """The game has no such option, or the value is not allowed."""
    BAD_SEAT = "bad-seat"
    """The table has no such seat, or too few seats."""
    SEAT_TAKEN = "seat-taken"
    """The seat is someone else's."""
    TABLE_FULL = "table-full"
    """No seat is open."""
    ALREADY_SEATED = "already-seated"
    """One name would have two seats."""
    NOT_WAITING = "not-waiting"
    """That can be done only while the table waits for a game."""
    NOT_PLAYING = "not-playing"
    """That can be done only during a game."""
    TABLE_DONE = "table-done"
    """The table is closed."""
    NOT_AT_TABLE = "not-at-table"
    """The sender, or the one who is named, is not at the table."""
    BOOTED = "booted"
    """The host has sent this account away."""
    BAD_CHAT = "bad-chat"
    """The line is empty, too long, or has control characters."""
    BAD_NAME = "bad-name"
    """An account cannot have that name."""
    NAME_TAKEN = "name-taken"
    """An account has that name already."""

    # Tournaments and games
    BAD_TOURNAMENT = "bad-tournament"
    """The tournament's terms or its file are at fault. The message names the key."""
    HAS_ENDED = "has-ended"
    """The tournament is done or cancelled."""
    CHANGED = "changed"
    """A tournament cannot go on, since its file or a bot has changed."""
    AMBIGUOUS = "ambiguous"
    """The name fits more than one tournament, course, assignment or student."""
    WORKER_DIED = "worker-died"
    """A process that plays games has died."""
    ABORTED = "aborted"
    """A game was stopped before its end."""
    BAD_BOT = "bad-bot"
    """The bot does not load, or breaks a contract."""
    BAD_GAME = "bad-game"
    """The game fails `parlour game check`, or a new game cannot have that name."""
    NO_SANDBOX = "no-sandbox"
    """A sandbox was asked for, and cannot be had. The message says how to get one."""
    PAST_DEADLINE = "past-deadline"
    """The deadline for hand-ins has passed."""
    LATE = "late"
    """The hand-in would have a penalty, which its sender has not accepted."""
    ARCHIVED = "archived"
    """The course is archived, so nothing in it can be changed."""
    BAD_SEED = "bad-seed"
    """The seed is too long."""
    BAD_TIME = "bad-time"
    """The time is not a number of seconds."""

    # Files
    BAD_FILE = "bad-file"
    """The file cannot be written."""
    BAD_RECORD = "bad-record"
    """The record cannot be read, or is not a legal game."""
    BAD_HISTORY = "bad-history"
    """The hand history cannot be read, or is not a legal hand."""
    BAD_ROSTER = "bad-roster"
    """The class list cannot be read. The message names the line."""
    BAD_BACKUP = "bad-backup"
    """The file is not a whole backup in a format that this release reads."""
    BAD_STORE = "bad-store"
    """Stored data is damaged, or in a format that this release does not read."""

    # The poker and Tarot libraries
    BAD_CARDS = "bad-cards"
    """A card, hand, range or board is unknown, repeated or of the wrong size."""
    BAD_OUTCOME = "bad-outcome"
    """No deal of Tarot can have that count."""
    BAD_PLAYER = "bad-player"
    """The deal has no such player."""

    # Training
    NO_ENCODING = "no-encoding"
    """The game declares no encoding, so it has no environment."""
    ILLEGAL_ACTION = "illegal-action"
    """The action is not one that the mask allows. In a batch, the message names the row."""
    NOT_AVAILABLE = "not-available"
    """The value is not settled yet, or is not known from this seat."""
    TOO_LATE = "too-late"
    """The step that the preset is for has passed."""

    # Running a hall
    NO_HALL = "no-hall"
    """No hall is running, or none has kept data here."""
    HALL_RUNNING = "hall-running"
    """A hall is running already, with other settings."""
    HALL_IN_USE = "hall-in-use"
    """The hall has data that a restore would replace."""
    UNWELL = "unwell"
    """A process of the hall is not ready."""
    NO_STORE = "no-store"
    """Redis or the database did not start, or failed."""
    NO_COMPOSE = "no-compose"
    """Docker or the compose file is missing, or Docker failed."""
    MISSING_PROGRAM = "missing-program"
    """RabbitMQ, Redis or another program is not installed."""
    BAD_SETTING = "bad-setting"
    """A service's environment variable, or a hall's setting, is missing or wrong."""
    PORT_TAKEN = "port-taken"
    """A port that an option names is not free."""
    BAD_SCALE = "bad-scale"
    """`--scale` names an unknown service, or too many replicas."""
    BAD_EXPOSURE = "bad-exposure"
    """The address, host name or certificate for other machines is at fault."""


class ParlourError(Exception):
    """A mistake of the caller's, or a hall that cannot be reached."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = str(code)
        """One of `ErrorCode`, or for an illegal move one of the game's `contracts`."""
        self.message = message

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.code, self.message)


class IllegalMove(ParlourError):
    """The rules refuse a move or a chance outcome. `code` names the contract."""


class Breach(ParlourError):
    """Raised in a bot that broke a contract which the referee cannot check. The bot is ejected."""


def bad_bot(message: str) -> ParlourError:
    return ParlourError(ErrorCode.BAD_BOT, message)


def bad_record(message: str) -> ParlourError:
    return ParlourError(ErrorCode.BAD_RECORD, message)
