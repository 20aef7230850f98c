"""The samples' one player, who speaks plain AMQP and keeps a transcript."""

import json
import time
from secrets import token_hex

from parlour._protocol.routes import inbox_queue
from tests.support.plain import body, connect, properties

NAME, PASSWORD = "Zoë", "only-ever-used-in-the-samples"


class Transcriber:
    def __init__(self, url):
        self.transcript = []
        self._channel = connect(url).channel()
        self._inbox = self._channel.consume(inbox_queue(NAME), auto_ack=True, inactivity_timeout=60)
        self._unread = []

    def request(self, message, to="tables"):
        request_id = token_hex(4)
        self._send(to, message | {"id": request_id})
        reply = self._next(lambda it: it.get("id") == request_id)
        if "retry_after" in reply:  # as the protocol asks of every client
            time.sleep(reply["retry_after"])
            return self.request(message, to)
        return reply

    def play(self, game_id, moves=10_000):
        """Make default moves, and return the turn or the end that follows them."""
        answered = -1
        for move in range(moves + 1):
            news = self._next(
                lambda it, answered=answered: (
                    it.get("game_id") == game_id and it.get("turn", 10**9) > answered
                )
            )
            if news["type"] != "your_turn" or move == moves:
                break
            answered = news["turn"]
            play = {"type": "play", "game_id": game_id, "turn": answered, "move": news["default"]}
            self._send(news["answer_to"], play)
        return news

    def play_all(self, game_ids):
        """Make default moves in all those games at once, until each has ended."""
        while game_ids:
            news = self._next(lambda it: it.get("game_id") in game_ids)
            if news["type"] == "your_turn":
                play = {"type": "play", "move": news["default"]}
                self._send(news["answer_to"], play | {it: news[it] for it in ("game_id", "turn")})
            else:
                assert news["type"] == "game_ended"
                game_ids.remove(news["game_id"])

    def _send(self, key, message):
        self.transcript.append({"sent": body(message)})
        self._channel.basic_publish("parlour.commands", key, body(message), properties(NAME))

    def _next(self, is_wanted):
        while not (wanted := [it for it in self._unread if is_wanted(it)]):
            _, _, received = next(self._inbox)
            self.transcript.append({"received": received.decode()})
            self._unread += json.loads(received)["messages"]
        self._unread.remove(wanted[0])
        return wanted[0]
