"""`parlour` without a process of its own, for commands that only calculate and print."""

import io
import subprocess
from contextlib import redirect_stderr, redirect_stdout
from unittest.mock import patch

from parlour_ops.cli import main
from tests.support.shell import Shell


class InProcess(Shell):
    def __init__(self):
        super().__init__(folder=None, home=None)

    def run(self, *words, status=0):
        words, code = ["parlour", *map(str, words)], 0
        out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
        with patch("sys.argv", words), redirect_stdout(out), redirect_stderr(err):
            try:
                main()
            except SystemExit as end:
                code = end.code or 0
        printed = [stream.buffer.getvalue().decode() for stream in (out, err)]
        assert status in (None, code), "".join(printed)
        return subprocess.CompletedProcess(words, code, *printed)


command = InProcess()
