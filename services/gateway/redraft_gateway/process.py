"""Settings for a process that is nothing but a gateway."""

import ctypes
import gc
import platform
import sys

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8


def tune_process() -> None:
    """Call it once the code is imported, and before any thread starts."""
    # A small call waits for the interpreter dozens of times, by default 5 ms behind each thread
    # that renders or parses.
    sys.setswitchinterval(0.0002)
    # What is loaded by now stays for good: collections that walk it only stall requests.
    gc.freeze()
    # Otherwise each thread keeps for itself the memory of the largest submission that it has had.
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_ARENA_MAX, 1)
        libc.mallopt(_M_MMAP_THRESHOLD, 1 << 17)
