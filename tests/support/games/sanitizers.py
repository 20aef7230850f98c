"""Building a kernel with GCC's address and undefined-behaviour sanitizers, and running on it."""

import os
import subprocess
import sysconfig

from tests.support.shell import ROOT

SANITIZE = "-fsanitize=address,undefined -fno-sanitize-recover=all -g"


def output(*command, **environment):
    done = subprocess.run(
        command, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def build(package, *flags):
    """Compile the kernel in a copy of a package, and return the module's path."""
    output(
        *("gcc", "-std=c11", "-O2", "-shared", "-fPIC", "-fvisibility=hidden"),
        *(*SANITIZE.split(), *flags),
        *("-I", sysconfig.get_path("include"), *package.glob("src/**/*.c")),
        *("-o", package / "_kernel.so"),
    )
    return package / "_kernel.so"


def sanitized(folder):
    """The environment of a Python that takes its packages from the folder."""
    return {
        "LD_PRELOAD": output("gcc", "-print-file-name=libasan.so"),
        "ASAN_OPTIONS": "detect_leaks=0",  # Python does not free all that it has at its exit
        "PYTHONMALLOC": "malloc",
        "PYTHONPATH": str(folder),
    }
