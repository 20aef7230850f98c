"""Every message of the protocol, by direction."""

from typing import TypeAlias

from parlour.messages import Done, Error
from parlour.messages.accounts import AccountCommand, AccountNotice
from parlour.messages.arena import ArenaCommand, ArenaNotice
from parlour.messages.courses import CourseCommand, CourseNotice
from parlour.messages.games import GameCommand, GameNotice
from parlour.messages.operations import GetStatus, StatusFound
from parlour.messages.poker import PokerCommand, PokerNotice
from parlour.messages.submissions import SubmissionCommand, SubmissionNotice
from parlour.messages.tables import TableCommand, TableNotice

Command: TypeAlias = (
    GameCommand
    | TableCommand
    | AccountCommand
    | GetStatus
    | ArenaCommand
    | PokerCommand
    | SubmissionCommand
    | CourseCommand
)
Notice: TypeAlias = (
    Done
    | Error
    | GameNotice
    | TableNotice
    | AccountNotice
    | StatusFound
    | ArenaNotice
    | PokerNotice
    | SubmissionNotice
    | CourseNotice
)
