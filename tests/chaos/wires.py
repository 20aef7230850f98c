"""A relay on loopback between a bot and the broker, which can be cut."""

import asyncio
import time
from contextlib import suppress


class Wire:
    def __init__(self, broker_port):
        self._broker_port = broker_port
        self._writers = set()
        self._cut_until = 0

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._relay, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut(0)

    def cut(self, seconds):
        """Whatever is in flight is lost."""
        self._cut_until = time.monotonic() + seconds
        for writer in self._writers:
            writer.transport.abort()

    async def _relay(self, reader, writer):
        ends = [writer]
        with suppress(OSError):
            if time.monotonic() >= self._cut_until:
                upstream, to_broker = await asyncio.open_connection("127.0.0.1", self._broker_port)
                ends.append(to_broker)
                self._writers.update(ends)
                await asyncio.gather(_copy(reader, to_broker), _copy(upstream, writer))
        for end in ends:
            self._writers.discard(end)
            end.transport.abort()


async def _copy(reader, writer):
    while (data := await reader.read(1 << 16)) and not writer.is_closing():
        writer.write(data)
    raise ConnectionError
