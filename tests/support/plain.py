"""A plain AMQP client, for what the SDK would never send."""

import json

import pika


def connect(url):
    return pika.BlockingConnection(pika.URLParameters(url))


def body(*messages, version=1):
    return json.dumps({"version": version, "messages": messages})


def properties(sender):
    return pika.BasicProperties(user_id=sender)
