"""Living within a cap on address space, as `ulimit -v` sets on a small server."""

import sys

_M_ARENA_MAX = -8  # for mallopt, from glibc's malloc.h
_STACK = 2 * 2**20  # bytes


def make_threads_cheap() -> None:
    """glibc reserves 64 MB of heap and 8 MB of stack for a thread, and a forecast has one for each core."""
    if sys.platform != "linux":
        return
    import resource

    if resource.getrlimit(resource.RLIMIT_AS)[0] == resource.RLIM_INFINITY:
        return
    import ctypes
    import threading

    threading.stack_size(_STACK)
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):  # musl has no such heaps
        mallopt(_M_ARENA_MAX, 1)
