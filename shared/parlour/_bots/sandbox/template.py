"""What runs inside a template: a Python that has done its imports, and copies itself for each bot.

Starting Python takes far longer than a short game. A template never runs a bot's code, and never
reads a request, so every copy begins the same. A copy gets namespaces and folders of its own, in
which neither the template nor another copy can be seen, and then gives up its privileges.
"""

import atexit
import ctypes
import fcntl
import gc
import os
import resource
import shutil
import signal
import socket
import struct
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Final, NoReturn

import msgspec

from parlour._agent import child

HOST_PROC: Final = "/host-proc"
"""Where the template has the host's /proc. Linux mounts a new one only beside a whole old one."""
MAX_REQUEST_BYTES: Final = 1 << 17

_CLONE: Final = {"x86_64": 56, "aarch64": 220}
_NEW_MOUNTS, _NEW_IPC, _NEW_USERS, _NEW_PIDS, _NEW_NETWORK = (1 << n for n in (17, 27, 28, 29, 30))
_NAMESPACES: Final = _NEW_MOUNTS | _NEW_IPC | _NEW_USERS | _NEW_PIDS | _NEW_NETWORK
_READ_ONLY, _NO_SETUID, _NO_DEVICES, _NO_PROGRAMS, _BIND = 1, 2, 4, 8, 4096
_SET_INTERFACE_FLAGS, _INTERFACE_UP = 0x8914, 1
_CAPABILITIES_VERSION: Final = 0x20080522
_SETTINGS: Final = {
    "self/setgroups": b"deny",
    "self/uid_map": b"%d %d 1" % (os.getuid(), os.getuid()),
    "self/gid_map": b"%d %d 1" % (os.getgid(), os.getgid()),
    "sys/user/max_user_namespaces": b"0",  # in a namespace of its own, a bot would have privileges
}


class Request(msgspec.Struct):
    """One bot's sandbox. Its descriptors come with it: a link, three pipes and the bot's files."""

    sizes: dict[str, int]
    """The folders that it may write to, each with its size in bytes."""
    home: str
    """The one of those folders into which its files are copied."""
    folder: str
    """Where it runs."""
    arguments: list[str]
    environment: dict[str, str]
    max_open_files: int
    max_threads: int


_requests: Final = msgspec.json.Decoder(Request)


def _serve(modules: list[str]) -> None:
    """Make a copy for each byte on standard input. Standard output is the requests' socket."""
    child.preload_game()
    for module in modules:
        import_module(module)
    libc, requests = ctypes.CDLL(None, use_errno=True), socket.socket(fileno=os.dup(1))
    call, clone, flags = libc.syscall, _CLONE[os.uname().machine], _NAMESPACES | signal.SIGCHLD
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # so that Linux clears away the ended copies
    gc.freeze()  # a collection would write to every page that the copies share
    # This loop must leave Python's memory as it finds it, or objects would get other addresses.
    while os.read(0, 1):
        # `os.fork` would need one more process in order to enter a new namespace of processes.
        if (copy := call(clone, flags, 0, 0, 0, 0)) == 0:
            _exit_after(_run_sandbox, libc, requests)
        if copy < 0:
            requests.recv(1)  # which closes that request's pipes, so that its sender finds out
        del copy


def _run_sandbox(libc: ctypes.CDLL, requests: socket.socket) -> None:
    """Be the sandbox's first process: set it up, start the bot, and report how the bot ended."""
    with requests:
        message, (link, *descriptors), *_ = socket.recv_fds(requests, MAX_REQUEST_BYTES, 5)
    *pipes, files = descriptors
    for number, pipe in enumerate(pipes):
        os.dup2(pipe, number)
    request = _requests.decode(message)
    pid_on_host = os.readlink(f"{HOST_PROC}/self")  # noqa: PTH115
    _isolate(libc, request)
    # A file that the bot's own build made unreadable is no fault of the machine's.
    with suppress(OSError, RecursionError):
        shutil.copytree(f"/proc/self/fd/{files}", request.home, symlinks=True, dirs_exist_ok=True)
    os.chmod(request.home, 0o755)  # noqa: PTH101
    os.chdir(request.home)
    with suppress(OSError):
        os.chdir(request.folder)
    for descriptor in descriptors:
        os.close(descriptor)
    os.environ.update(request.environment, PWD=os.getcwd())  # noqa: PTH109
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.write(1, f'{{"child-pid": {pid_on_host}}}\n'.encode())
    if (bot := os.fork()) == 0:
        os.close(link)
        _exit_after(_run_bot, request)
    while (ended := os.wait())[0] != bot:
        pass
    status = os.waitstatus_to_exitcode(ended[1])
    os.write(link, bytes([status if status >= 0 else 128 - status]))  # as a shell tells of a signal


def _isolate(libc: ctypes.CDLL, request: Request) -> None:
    """Do for a copy what bubblewrap does for a new sandbox. After this, nothing can be undone."""

    def mount(source: str, target: str, flags: int, options: str = "") -> None:
        name = source.encode()
        _check(libc.mount(name, target.encode(), name, flags, options.encode()), f"mount {target}")

    os.setsid()
    for name, text in _SETTINGS.items():
        with open(f"{HOST_PROC}/{name}", "wb", 0) as setting:  # noqa: PTH123
            setting.write(text)
    memory_sizes = os.open("/proc/meminfo", os.O_PATH)
    mount("proc", "/proc", _READ_ONLY | _NO_SETUID | _NO_DEVICES | _NO_PROGRAMS)
    mount(f"/proc/self/fd/{memory_sizes}", "/proc/meminfo", _BIND)
    os.close(memory_sizes)
    mount("tmpfs", HOST_PROC, _READ_ONLY)
    mount("devpts", "/dev/pts", _NO_SETUID | _NO_PROGRAMS, "newinstance,ptmxmode=0666,mode=620")
    for folder, size in request.sizes.items():
        mount("tmpfs", folder, _NO_SETUID | _NO_DEVICES, f"size={size},mode=755")
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as network:
        fcntl.ioctl(network, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _INTERFACE_UP))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_NOFILE, (request.max_open_files,) * 2)
    with suppress(ValueError):  # the machine's own limit is lower
        resource.setrlimit(resource.RLIMIT_NPROC, (request.max_threads,) * 2)
    header, none = struct.pack("Ii", _CAPABILITIES_VERSION, 0), bytes(24)
    _check(libc.capset(header, none), "give up privileges")


def _check(result: int, action: str) -> None:
    if result:
        raise OSError(f"could not {action}: {os.strerror(ctypes.get_errno())}")


def _run_bot(request: Request) -> None:
    child.serve(*map(Path, request.arguments))
    atexit._run_exitfuncs()


def _exit_after(function: Callable[..., None], *arguments: object) -> NoReturn:
    """A copy must never return to the template's loop. It also skips Python's slow clearing up."""
    try:
        function(*arguments)
        os._exit(0)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


if __name__ == "__main__":
    _serve(sys.argv[1:])
