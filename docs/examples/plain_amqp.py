"""A bot with no SDK: `python plain_amqp.py URL GAME` plays one game and prints the scores."""

import base64
import json
import ssl
import sys
from urllib.parse import parse_qs, quote

import pika

address, _, query = sys.argv[1].partition("?")
url, game = pika.URLParameters(address), sys.argv[2]
url.heartbeat = 600  # pika sends none while the bot thinks, so this is more than its longest move
if certificates := parse_qs(query).get("cadata"):  # the hall made its own certificate
    trust = ssl.create_default_context(cadata=base64.b64decode(certificates[0]))
    url.ssl_options = pika.SSLOptions(trust, url.host)
name = url.credentials.username
channel = pika.BlockingConnection(url).channel()


def send(routing_key, message):
    body = json.dumps({"version": 1, "messages": [message]})
    channel.basic_publish("parlour.commands", routing_key, body, pika.BasicProperties(user_id=name))


send("tables", {"type": "find_seat", "game": game, "hosted": False, "fill_after": 1})
inbox = "inbox." + quote(name, safe="").replace("%", "+")
for _, _, body in channel.consume(inbox, auto_ack=True):
    for message in json.loads(body)["messages"]:
        if message["type"] == "your_turn":
            moves = [move for move in message["legal"] if isinstance(move, str)]
            move = moves[-1] if moves else message["default"]
            answer = {"game_id": message["game_id"], "turn": message["turn"], "move": move}
            send(message["answer_to"], {"type": "play", **answer})
        elif message["type"] in ("error", "you_were_ejected"):
            sys.exit(message["message"])
        elif message["type"] == "game_ended":
            print(message["scores"])
            sys.exit()
