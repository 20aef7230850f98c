"""A hall whose engines, house bots and gateway also run on a second host, over TLS."""

import sys
from contextlib import ExitStack
from pathlib import Path

from parlour.registry import engine_names
from tests.support.hall import Hall
from tests.support.network import HUB, Host

PARLOUR = Path(sys.executable).with_name("parlour")
FAR = "far/"
"""Begins the name of a process on the second host."""


def join(host, servers, *options):
    """Start a hall's services on `host`. The caller stops them."""
    far = Hall(host.folder, host.program(PARLOUR))
    far.shell.run("up", "--servers", servers, *options)
    return far


class TwoHosts(Hall):
    def __enter__(self):
        with ExitStack() as stack:
            stack.callback(super().__exit__)
            self.shell.run("up", "--listen", HUB, "--public-host", HUB, "--share")
            self.host = stack.enter_context(Host(self.shell.folder / "far", 2))
            only = ",".join([*engine_names(), "bots", "web"])
            public = "--listen", self.host.address, "--public-host", self.host.address
            self.far = join(self.host, self.home.path / "servers.env", "--only", only, *public)
            stack.push(self.far)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def process_names(self):
        return super().process_names() + [FAR + name for name in self.far.process_names()]

    def signal(self, name, number):
        if name.startswith(FAR):
            self.far.signal(name.removeprefix(FAR), number)
        else:
            super().signal(name, number)
