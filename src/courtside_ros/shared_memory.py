"""Removes the shared memory that Fast DDS leaves behind a killed process."""

import fcntl
import os
import re
from contextlib import suppress
from pathlib import Path

_FOLDER = Path("/dev/shm")
_FIRST_PORT, _PORTS_PER_DOMAIN = 7400, 250


def sweep(domain: int) -> None:
    """Only this user's, and only what no process has mapped or, in another container, locked."""
    first = _FIRST_PORT + _PORTS_PER_DOMAIN * domain
    ports = [_FOLDER / f"fastrtps_port{port}" for port in range(first, first + _PORTS_PER_DOMAIN)]
    segments = [lock.with_name(lock.name[:-3]) for lock in _FOLDER.glob(f"fastrtps_{'?' * 16}_el")]
    ours = [file for file in ports + segments if file.exists()]
    mapped = _mapped_names()
    for file in ours:
        locks = [Path(f"{file}_{kind}") for kind in ("el", "sl")]
        with suppress(OSError):  # such as a lock that is held
            if file.name not in mapped and file.stat().st_uid == os.getuid():
                for lock in filter(Path.exists, locks):
                    with lock.open() as held:
                        fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
                for each in (file, *locks, _FOLDER / f"sem.{file.name}_mutex"):
                    each.unlink(missing_ok=True)


def _mapped_names() -> set[str]:
    names: set[bytes] = set()
    for maps in Path("/proc").glob("[0-9]*/maps"):
        with suppress(OSError):
            names.update(re.findall(rb"fastrtps_\w+", maps.read_bytes()))
    return {name.decode() for name in names}
