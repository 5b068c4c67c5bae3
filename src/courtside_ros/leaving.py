"""Puts a time limit on leaving the graph.

Fast DDS 2.14 can spin for ever in `destroy_node`, if another node says goodbye at that instant.
It holds the GIL meanwhile, so only a timer in C can end the process.
"""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import CLOCK_MONOTONIC

_SIGEV_THREAD = 2
_TIMERS, _LIBC = ctypes.CDLL("librt.so.1"), ctypes.CDLL(None)


class _SigEvent(ctypes.Structure):
    _fields_ = (
        ("argument", ctypes.c_void_p),
        ("signal", ctypes.c_int),
        ("notify", ctypes.c_int),
        ("function", ctypes.c_void_p),
        ("unused", ctypes.c_char * 44),
    )


@contextmanager
def exiting_after(seconds: int) -> Iterator[None]:
    """If the block takes longer, the process exits with status 0. Save everything first."""
    sys.stdout.flush()
    timer = ctypes.c_void_p()
    exit_0 = _SigEvent(notify=_SIGEV_THREAD, function=ctypes.cast(_LIBC._exit, ctypes.c_void_p))
    _TIMERS.timer_create(CLOCK_MONOTONIC, ctypes.byref(exit_0), ctypes.byref(timer))
    _TIMERS.timer_settime(timer, 0, (ctypes.c_long * 4)(0, 0, seconds, 0), None)
    try:
        yield
    finally:
        _TIMERS.timer_delete(timer)
