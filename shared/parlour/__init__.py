"""What a bot or a game is written against. A hall is reached through `parlour.client`."""

from parlour.encoding import Encoding, Field
from parlour.errors import Breach, ErrorCode, IllegalMove, ParlourError
from parlour.events import Ejected, Event, Moved
from parlour.game import CHANCE, OVER, Game, Options, Score, ScoreProfile, State, View
from parlour.luck import Luck
from parlour.moves import Amount, Legal, Pick, random_move
from parlour.record import Ejection, Record, read_records
from parlour.registry import find_game, game_names
from parlour.results import GameResult, SeatResult
from parlour.sampling import deal_out, play_out
from parlour.search import best_move
from parlour.turn import Bot, Result, Turn
from parlour.verification import verify

__all__ = [
    "CHANCE",
    "OVER",
    "Amount",
    "Bot",
    "Breach",
    "Ejected",
    "Ejection",
    "Encoding",
    "ErrorCode",
    "Event",
    "Field",
    "Game",
    "GameResult",
    "IllegalMove",
    "Legal",
    "Luck",
    "Moved",
    "Options",
    "ParlourError",
    "Pick",
    "Record",
    "Result",
    "Score",
    "ScoreProfile",
    "SeatResult",
    "State",
    "Turn",
    "View",
    "best_move",
    "deal_out",
    "find_game",
    "game_names",
    "play_out",
    "random_move",
    "read_records",
    "verify",
]
