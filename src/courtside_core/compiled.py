"""Compiles the hot loops with Numba, and keeps the machine code between runs."""

import fcntl
import hashlib
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.extending import register_jitable

from courtside_core import batch, clock, pinhole, vectors
from courtside_core.cache import cache_folder
from courtside_core.vectors import Quat, Vec3

Function = TypeVar("Function", bound=Callable[..., Any])
_CORE = Path(__file__).parent


@cache
def _cache_for(package: Path) -> Path:
    """Numba notices edits to a kernel's own file, but not to what it calls. This does."""
    sources = [path.read_bytes() for path in sorted(package.rglob("*.py"))]
    kernels = [source for source in sources if b"courtside_core.compiled" in source]
    if package == _CORE:
        kernels += [inspect.getsource(each).encode() for each in (batch, clock, pinhole, vectors)]
    else:
        kernels.append(_cache_for(_CORE).name.encode())
    return cache_folder("kernels/" + hashlib.sha256(b"".join(kernels)).hexdigest()[:16])


# Kernels work on their callers' arrays and allocate none, so they skip reference counting.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile an entry point that Python calls. It runs without the GIL."""
    return _compiled(function, nogil=True)


def brief_kernel(function: Function) -> Function:
    """For microseconds of work. It keeps the GIL, which could take milliseconds to get back."""
    return _compiled(function, nogil=False)


def _compiled(function: Function, *, nogil: bool) -> Function:
    package = Path(inspect.getfile(function)).parents[function.__module__.count(".") - 1]
    elsewhere = numba.config.CACHE_DIR  # type: ignore[attr-defined]
    numba.config.CACHE_DIR = str(_cache_for(package))  # type: ignore[attr-defined]
    try:
        return numba.njit(cache=True, nogil=nogil, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = elsewhere  # type: ignore[attr-defined]


def step(function: Function) -> Function:
    """Let kernels inline a small function. It stays plain Python for everyone else."""
    return register_jitable(forceinline=True, **_OPTIONS)(function)


def routine(function: Function) -> Function:
    """Like `step`, for a function too large or too rare to inline."""
    return register_jitable(**_OPTIONS)(function)


@contextmanager
def compiling() -> Iterator[None]:
    """Nodes warm up in turn, so that one compiles and the rest load its result."""
    with (_cache_for(_CORE) / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


for _, _function in inspect.getmembers(vectors, inspect.isfunction):
    step(_function)


@step
def vec3_at(row: Any, start: int) -> Vec3:
    return row[start], row[start + 1], row[start + 2]


@step
def quat_at(row: Any, start: int) -> Quat:
    return row[start], row[start + 1], row[start + 2], row[start + 3]


@step
def store(row: Any, start: int, values: tuple[float, ...]) -> None:
    for index in range(len(values)):
        row[start + index] = values[index]
