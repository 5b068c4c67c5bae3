"""Two ways to start a child process that never outlives the launcher."""

import ctypes
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Mapping
from multiprocessing.process import BaseProcess
from typing import IO

from setproctitle import setproctitle

from courtside_cli import entry
from courtside_core.frames import FrameTree

_PR_SET_PDEATHSIG = 1
_LIBC = ctypes.CDLL(None)


def fork_node(
    module: str, command: list[str], environment: Mapping[str, str], output: IO[str] | None
) -> BaseProcess:
    """What `command` would do, with the common imports and Numba's set-up done once for all.

    Neither DDS nor OpenGL survives a fork, so this process must not have started either.
    """
    FrameTree.warm_up()

    def run() -> None:
        sys.argv = command[1:]
        setproctitle(" ".join(command))
        entry.main(module)

    return _start(run, environment, output)


def start_program(
    command: list[str], environment: Mapping[str, str], output: IO[str] | None, *, is_node: bool
) -> BaseProcess:
    def run() -> None:
        if not is_node:  # a node holds a stop signal until it can act on it
            signal.pthread_sigmask(signal.SIG_SETMASK, [])
        os.execvp(command[0], command)

    return _start(run, environment, output)


def _start(
    run: Callable[[], None], environment: Mapping[str, str], output: IO[str] | None
) -> BaseProcess:
    def in_child() -> None:
        _LIBC.prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)  # in case we are killed outright
        os.environ.update(environment)
        if output:
            os.dup2(output.fileno(), 1)
        run()

    process = multiprocessing.get_context("fork").Process(target=in_child, daemon=True)
    process.start()
    return process
