"""Runs one game between players in this process, through the common referee."""

import secrets
from datetime import UTC, datetime

from parlour import ErrorCode, ParlourError, Record
from parlour._agent.interface import Answer
from parlour._agent.python import PythonAgent
from parlour._embedded.table import referee_game
from parlour._protocol.names import house_player
from parlour._referee.journal import Attendee, GameSpec, Seating
from parlour.luck import game_secret
from parlour.messages.games import YourTurn
from parlour.messages.tables import MAX_SECONDS, TimeControl
from parlour_carcassonne.library.adapter import ABORTED, Adapter, final_message
from parlour_carcassonne.library.checks import Order, in_order
from parlour_carcassonne.library.graph import COLOURS, Follower
from parlour_carcassonne.library.player import Player
from parlour_carcassonne.library.player_calls import elimination


@in_order("administrator-order", Order("register+ . run_game"))
class Administrator:
    """A player has `move_time` seconds to place its tile, and as many again to end its turn."""

    def __init__(
        self, *, farmers: bool = True, seed: int | str | None = None, move_time: float = 5.0
    ) -> None:
        if not 0 < move_time <= MAX_SECONDS:
            raise ParlourError(
                ErrorCode.BAD_OPTION, f"move_time is above 0 and at most {MAX_SECONDS}"
            )
        self.record: Record | None = None
        """The game, once it has been run."""
        self._farmers = bool(farmers)
        self._seed = None if seed is None else str(seed)
        self._move_time = move_time
        self._players: list[Player] = []
        self._progress = 0

    def register(self, player: Player) -> Follower | None:
        """Give the player the next seat and its colour, or None if all five are taken."""
        if len(self._players) == len(COLOURS):
            return None
        self._players.append(player)
        return COLOURS[len(self._players) - 1]

    def run_game(self) -> str:
        """Play, and say who won and who was eliminated. A lone player faces `heuristic`."""
        names = [colour.value for colour in COLOURS[: len(self._players)]]
        agents = [_Seat(player) for player in self._players]
        if len(names) == 1:
            names.append(house_player("heuristic"))
        spec = GameSpec(
            id=secrets.token_hex(8),
            game="carcassonne",
            options={"farmers": self._farmers},
            seating=Seating([Attendee(name) for name in names]),
            secret=game_secret(self._seed),
            started=datetime.now(UTC),
            time=TimeControl(move=self._move_time, bank=0, startup=0),
            chosen_deal=self._seed is not None,
            rated=False,
        )
        record = self.record = referee_game(spec, agents)
        eliminated = [ejection.seat for ejection in record.ejections]
        lines = [ABORTED if record.aborted else final_message(record.scores, eliminated)]
        for ejection in record.ejections:
            lines.append(f"{elimination(ejection.seat, ejection.contract)} {ejection.message}")
        return "\n".join(lines)


class _Seat(PythonAgent):
    def __init__(self, player: Player) -> None:
        self._adapter = Adapter(player, keeps_time=True)
        super().__init__(lambda _: self._adapter)
        self._begin(self._adapter)  # so that it hears of an end that comes before its first turn

    def answer(self, turn: YourTurn) -> Answer:
        answer = super().answer(turn)
        if self._adapter.fault:
            raise self._adapter.fault  # here the adapter is the referee's own, and ends the game
        return answer
