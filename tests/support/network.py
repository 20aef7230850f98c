"""Other hosts on one machine, as network namespaces. It takes root, and touches no real network."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

from tests.support.shell import wait_for

HUB = "10.77.0.1"
"""The address at which the other hosts reach this process."""
_IS_PRIVATE = "PARLOUR_TEST_NAMESPACE"


def private_network_command(*command):
    """Runs `command` where there is nothing but loopback and the bridge to other hosts."""
    if os.geteuid() != 0:
        sys.exit("Network namespaces need root.")
    steps = [
        "ip link set lo up",
        "ip link add hub type bridge",
        f"ip address add {HUB}/24 dev hub",
        "ip link set hub up",
        f'{_IS_PRIVATE}=1 exec "$@"',
    ]
    return ["unshare", "--net", "sh", "-ec", "\n".join(steps), "sh", *map(str, command)]


def is_private_network():
    return _IS_PRIVATE in os.environ


def ip(words, inside=()):
    subprocess.run([*inside, "ip", *words.split()], check=True)


class Host:
    def __init__(self, folder, number):
        assert is_private_network(), "use `make test-containers` or `make chaos`"
        self.folder, self.address, self._cable = folder, f"10.77.0.{number}", f"cable{number}"
        folder.mkdir()

    def __enter__(self):
        self._holder = subprocess.Popen(["unshare", "--net", "cat"], stdin=subprocess.PIPE)
        namespace = Path(f"/proc/{self._holder.pid}/ns/net")
        wait_for(lambda: namespace.readlink() != Path("/proc/self/ns/net").readlink())
        self._inside = ["nsenter", f"--net={namespace}"]
        ip(f"link add {self._cable} type veth peer name eth0 netns {self._holder.pid}")
        ip(f"link set {self._cable} master hub up")
        for words in (
            "link set lo up",
            f"address add {self.address}/24 dev eth0",
            "link set eth0 up",
        ):
            ip(words, self._inside)
        ip(f"route add default via {HUB}", self._inside)
        return self

    def __exit__(self, *_):
        ip(f"link delete {self._cable}")
        self._holder.communicate()

    def program(self, path):
        """A script that runs the program on this host."""
        script = self.folder / Path(path).name
        script.write_text(f'#!/bin/sh\nexec {shlex.join([*self._inside, str(path)])} "$@"\n')
        script.chmod(0o755)
        return script

    def cut_off(self):
        """Its packets vanish, and neither end is told."""
        ip(f"link set {self._cable} nomaster")

    def reconnect(self):
        ip(f"link set {self._cable} master hub")
