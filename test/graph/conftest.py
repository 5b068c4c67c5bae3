import fcntl
import itertools
import os
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab

from courtside_core.cache import cache_folder
from probe import probe as open_probe

_DOMAINS = itertools.cycle(range(40, 100))


class Process(subprocess.Popen):
    """In a process group of its own, like a job in a terminal."""

    def __init__(self, command, log, **environment):
        self._log = log
        with log.open("w") as output:
            super().__init__(
                [str(word) for word in command],
                stdout=output,
                stderr=subprocess.STDOUT,
                env=os.environ | environment,
                cwd=log.parent,
                preexec_fn=os.setpgrp,
            )

    @property
    def output(self):
        return self._log.read_text()

    def interrupt(self):
        """Ctrl-C. Returns the exit status."""
        os.killpg(self.pid, signal.SIGINT)
        return self.wait(30)

    def group(self):
        """The command line of each of its living processes, by id."""
        members = {}
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if os.getpgid(int(folder.name)) == self.pid:
                    members[int(folder.name)] = (folder / "cmdline").read_text()
        return {pid: command for pid, command in members.items() if command}

    def end(self):
        if self.poll() is None:
            with suppress(subprocess.TimeoutExpired):
                self.interrupt()
        with suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)
        print(self.output)


@pytest.fixture(autouse=True)
def domain(monkeypatch):
    """A ROS domain that no other test is using, in this run or another."""
    for number in _DOMAINS:
        with (cache_folder("test_domains") / str(number)).open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                continue
            monkeypatch.setenv("ROS_DOMAIN_ID", str(number))
            monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=os.pathsep)
            for display in ("DISPLAY", "WAYLAND_DISPLAY"):
                monkeypatch.delenv(display, raising=False)
            yield number
            return


@pytest.fixture
def start(tmp_path, domain):
    numbers = itertools.count()
    with ExitStack() as stack:

        def start_process(*command, **environment):
            process = Process(command, tmp_path / f"process{next(numbers)}.log", **environment)
            stack.callback(process.end)
            return process

        yield start_process


COURTSIDE = [sys.executable, "-c", "from courtside_cli.entry import main; main()"]


@pytest.fixture
def courtside(start):
    return lambda *words, **environment: start(*COURTSIDE, *words, **environment)


@pytest.fixture
def probe(domain):
    with open_probe() as node:
        yield node


class Desktop:
    def __init__(self, name):
        self.name = name

    def do(self, *words):
        command, environment = ["xdotool", *map(str, words)], os.environ | {"DISPLAY": self.name}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=30)
        return done.stdout.split()

    def windows(self, title):
        return self.do("search", "--onlyvisible", "--name", title)

    def picture(self):
        return np.asarray(ImageGrab.grab(xdisplay=self.name))


@pytest.fixture
def desktop(start, probe):
    options = "-displayfd 1 -nolisten tcp -noreset -screen 0 1280x720x24"  # a reset drops clients
    server = start("Xvfb", *options.split())
    number = probe.wait_for(lambda: [w for w in server.output.split() if w.isdecimal()], "Xvfb")[0]
    return Desktop(f":{number}")
