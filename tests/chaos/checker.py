"""Compares what clients were told with what was stored. It knows nothing of the services."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

import msgspec

from parlour import ParlourError, find_game, verify
from parlour.messages.games import GameEnded, News


@dataclass
class Findings:
    games: int = 0
    moves: int = 0
    announced: int = 0
    faults: int = 0
    breaches: Counter = field(default_factory=Counter)

    KINDS = (
        "lost or changed",
        "unfinished",
        "unverified",
        "lost or doubled records",
        "miscounted",
        "ejected",
    )

    def __str__(self):
        breaches = ", ".join(f"{self.breaches[kind]} {kind}" for kind in self.KINDS)
        return (
            f"{self.faults} faults, {self.games} games, {self.moves} moves, "
            f"{self.announced} announced events: {breaches}"
        )


class Checker:
    def __init__(self):
        self._told = defaultdict(set)
        """For each game, every (seat, number, event) that anybody heard."""
        self._scores = defaultdict(set)

    def note(self, notice):
        if isinstance(notice, News):
            self._told[notice.game_id].update(
                (notice.seat, number, _canonical(event))
                for number, event in enumerate(notice.events, notice.first)
            )
        if isinstance(notice, GameEnded):
            self._scores[notice.game_id].add(tuple(notice.scores))

    def check(self, opened, records, counted):
        """`counted` is the hall's number of results for each (player, game)."""
        found = Findings(games=len(records), moves=sum(record.moves for record in records))
        ended = {record.id for record in records if record.aborted is None}
        found.breaches["unfinished"] = len({*opened, *self._told} - ended)
        for record in records:
            self._check_record(record, found)
        played = Counter((player, record.game) for record in records for player in record.players)
        found.breaches["miscounted"] = sum(played[key] != count for key, count in counted.items())
        return found

    def _check_record(self, record, found):
        game = find_game(record.game)
        events = game.read_events(record.events)
        for seat, number, told in self._told[record.id]:
            found.announced += 1
            stored = number < len(events) and _canonical(game.conceal(events[number], seat))
            found.breaches["lost or changed"] += told != stored
        found.breaches["lost or changed"] += len(self._scores[record.id] - {tuple(record.scores)})
        found.breaches["ejected"] += len(record.ejections)
        try:
            verify(record)  # a move that was made twice cannot replay
        except ParlourError:
            found.breaches["unverified"] += 1


def _canonical(event):
    return msgspec.json.encode(event, order="sorted")
