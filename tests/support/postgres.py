"""A private PostgreSQL on loopback."""

import itertools
import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg

from parlour_ops.stack.ports import Reservation
from tests.support.hall import first_port
from tests.support.programs import POSTGRES
from tests.support.shell import wait_for


class Postgres:
    def __enter__(self):
        self._folder, self._reservation = Path(tempfile.mkdtemp()), Reservation()
        self._port, self._numbers = self._reservation.take(first_port()), itertools.count()
        self._user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        if self._user:
            shutil.chown(self._folder, self._user)
        settings = "--username=parlour", "--auth=trust", "--no-sync", "--no-locale", "-EUTF8"
        assert self._run("initdb", *settings).wait() == 0
        self.start()
        return self

    def __exit__(self, *_):
        self.signal(signal.SIGQUIT)
        self._server.wait()
        self._reservation.close()
        shutil.rmtree(self._folder)

    def start(self):
        """Without fsync: only its processes are killed, so the system keeps what they wrote."""
        self._server = self._run(
            "postgres", "-F", "-h", "127.0.0.1", "-p", str(self._port), "-k", ""
        )
        wait_for(self._answers)

    def signal(self, number):
        """To every process of the server's, as when its machine fails."""
        with suppress(psutil.NoSuchProcess):
            server = psutil.Process(self._server.pid)
            for process in (server, *server.children()):
                with suppress(psutil.NoSuchProcess):
                    process.send_signal(number)

    def restart(self, number):
        self.signal(signal.SIGSTOP)  # so that it forks no more
        children = psutil.Process(self._server.pid).children()
        self.signal(number)
        self.signal(signal.SIGCONT)
        self._server.wait()
        psutil.wait_procs(children, 10)
        self.start()

    def new_database(self, settings=""):
        """Its URL."""
        name = f"hall{next(self._numbers)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {settings}")
        return self._url(name)

    def _url(self, name):
        return f"postgresql://parlour:secret@127.0.0.1:{self._port}/{name}"

    def _answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self._url("postgres")):
            return True

    def _run(self, program, *words):
        return subprocess.Popen(
            [POSTGRES.require().with_name(program), "-D", self._folder, *words],
            user=self._user,
            cwd=self._folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
