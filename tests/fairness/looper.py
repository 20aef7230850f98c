"""One account's buggy program, as a process: `python looper.py URL LOOP`, with LOOP in JSON.

It prints a dot for its first answers, and ends by itself after a minute.
"""

import itertools
import json
import sys
import time
from urllib.parse import unquote, urlsplit

import pika

LIFETIME_SECONDS = 60


def main(url, messages, to="tables", per_second=0, copies=1, bodies=None, ack=True, closes=False):
    name, numbers = unquote(urlsplit(url).username), itertools.count()
    connection = pika.BlockingConnection(pika.URLParameters(url))
    channel, heard = connection.channel(), itertools.count()

    def send(messages):
        named = [it if it["type"] == "sync" else it | {"id": str(next(numbers))} for it in messages]
        body = json.dumps({"version": 1, "messages": named})
        channel.basic_publish("parlour.commands", to, body, pika.BasicProperties(user_id=name))

    def hear(_channel, _method, _properties, body):
        if next(heard) == 0:
            print(".", flush=True)
        replies = json.loads(body)["messages"] if closes else ()
        tables = [it["table"] for it in replies if it["type"] == "table_found"]
        if waiting := [it["id"] for it in tables if it["state"] == "waiting"]:
            send([{"type": "close_table", "table": it} for it in waiting])

    channel.basic_consume(f"inbox.{name}", hear, auto_ack=ack)
    start = time.monotonic()
    for sent in itertools.count():
        if bodies is None or sent < bodies:
            send(messages * copies)
        while (left := start + (sent + 1) / (per_second or 10) - time.monotonic()) > 0:
            connection.process_data_events(left)
        if time.monotonic() - start > LIFETIME_SECONDS:
            return


main(sys.argv[1], **json.loads(sys.argv[2]))
