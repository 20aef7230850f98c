"""The connection to RabbitMQ. No other package imports an AMQP library."""

from parlour._amqp.broker_probe import probe_broker
from parlour._amqp.bus import Bus, Delivery, silence_amqp_logs
from parlour._amqp.inbox_probe import InboxProbe
from parlour._amqp.queues import BroadcastQueue, ClientQueues, ServiceQueues

__all__ = [
    "BroadcastQueue",
    "Bus",
    "ClientQueues",
    "Delivery",
    "InboxProbe",
    "ServiceQueues",
    "probe_broker",
    "silence_amqp_logs",
]
