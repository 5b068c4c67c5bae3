"""Stopping on a signal."""

import signal
import threading
from collections.abc import Callable

STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}


def on_stop_signal(callback: Callable[[], None]) -> None:
    """Call back once. The signals are blocked, so a second Ctrl-C cannot spoil the exit.

    Threads inherit the block, so call this before any other thread starts.
    """

    def wait() -> None:
        signal.sigwait(STOP_SIGNALS)
        callback()

    signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    threading.Thread(target=wait, daemon=True).start()
