"""A seccomp filter against the system calls that would get round the watched limits.

They hold memory that no process is charged for, wake a stopped process, or leave the bot's core.
"""

import errno
import platform
import struct
from typing import Final

_DENIED: Final = {
    # name: (x86-64, Arm 64)
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "msgget": (68, 186),
    "semget": (64, 190),
    "mq_open": (240, 180),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "timer_create": (222, 107),
    "ptrace": (101, 117),
    "process_vm_writev": (311, 271),
    "io_uring_setup": (425, 425),
    "sched_setaffinity": (203, 122),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
}
_SOCKET: Final = 41, 198
_MACHINES: Final = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_ALLOW, _DENY = 0x7FFF0000, 0x00050000 | errno.ENOSYS
_X32_CALLS: Final = 0x40000000


def is_supported() -> bool:
    return platform.machine() in _MACHINES


def seccomp_filter(*, denies_sockets: bool = False) -> bytes:
    """Return the filter as BPF. An instruction is a code, two jumps (true, false) and a value."""
    denied = [*_DENIED.values(), _SOCKET] if denies_sockets else _DENIED.values()
    column, architecture = _MACHINES[platform.machine()]
    program = [(_LOAD, 0, 0, 4), (_IF_EQUAL, 1, 0, architecture), (_RETURN, 0, 0, _DENY)]
    program += [(_LOAD, 0, 0, 0), (_IF_AT_LEAST, 0, 1, _X32_CALLS), (_RETURN, 0, 0, _DENY)]
    for numbers in denied:
        program += [(_IF_EQUAL, 0, 1, numbers[column]), (_RETURN, 0, 0, _DENY)]
    program.append((_RETURN, 0, 0, _ALLOW))
    return b"".join(struct.pack("HBBI", *instruction) for instruction in program)
