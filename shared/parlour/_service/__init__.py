"""What every service is built from: its loop, the Redis store, logs, metrics and backups."""

from parlour._service.backup import check_backup, lasting_keys, read_backup, write_backup
from parlour._service.internal_messages import Adopt, EngineMessage, RelayedSync, Tick, Wake
from parlour._service.logs import configure_logging, fault_location
from parlour._service.loop import FLOODERS, SWEEP_SECONDS, Received, Service
from parlour._service.metrics import EJECTIONS, GAMES_IN_PLAY, MOVES, is_healthy, serve_metrics
from parlour._service.settings import Settings, setting
from parlour._service.store import Change, Store
from parlour._service.stored_games import (
    FINISHED,
    RECORDS,
    SEALED,
    SUMMARIES,
    UNOWNED,
    close_game,
    dated,
    journal_key,
    load_record,
    load_spec,
    open_game,
    owed_key,
    owners_key,
    reseat_game,
    with_result,
)
from parlour._service.transaction import Transaction, transact
from parlour._service.wiring import Replica, wire_replica

__all__ = [
    "EJECTIONS",
    "FINISHED",
    "FLOODERS",
    "GAMES_IN_PLAY",
    "MOVES",
    "RECORDS",
    "SEALED",
    "SUMMARIES",
    "SWEEP_SECONDS",
    "UNOWNED",
    "Adopt",
    "Change",
    "EngineMessage",
    "Received",
    "RelayedSync",
    "Replica",
    "Service",
    "Settings",
    "Store",
    "Tick",
    "Transaction",
    "Wake",
    "check_backup",
    "close_game",
    "configure_logging",
    "dated",
    "fault_location",
    "is_healthy",
    "journal_key",
    "lasting_keys",
    "load_record",
    "load_spec",
    "open_game",
    "owed_key",
    "owners_key",
    "read_backup",
    "reseat_game",
    "serve_metrics",
    "setting",
    "transact",
    "wire_replica",
    "with_result",
    "write_backup",
]
