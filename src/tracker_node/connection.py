"""Keeps a tracker's driver connected, without ever holding up the other trackers."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread

from courtside_core.clock import SECOND
from courtside_core.errors import CourtsideError
from courtside_devices.tracking import Clock, Driver, Report

_RETRY_NS = SECOND // 5
_SILENCE_NS = SECOND


class Connection:
    def __init__(self, connect: Callable[[], Driver], *, redials: bool) -> None:
        """With `redials`, silence means that the link is dead, and not only that nothing moves."""
        self.driver: Driver | None = None
        self.problem = "connecting"
        self.facts: dict[str, object] = {}
        """What the driver last knew."""
        self._connect, self._redials = connect, redials
        self._attempt: Future[Driver] | None = None
        self._heard_ns = self._noted_ns = 0
        self._has_spoken = False

    def tend(self, now_ns: int) -> None:
        if self._has_spoken:
            self._heard_ns, self._has_spoken = now_ns, False
        if self.driver:
            if now_ns - self._noted_ns > _RETRY_NS:
                self.facts, self._noted_ns = self.driver.facts(), now_ns
            if self._redials and now_ns - self._heard_ns > _SILENCE_NS:
                self._drop("it has gone silent", now_ns)
        elif self._attempt is None:
            if now_ns - self._heard_ns > _RETRY_NS:
                self._attempt = Future()
                Thread(target=self._try, args=[self._attempt], daemon=True).start()
        elif self._attempt.done():
            attempt, self._attempt = self._attempt, None
            try:
                self.driver, self.problem, self._heard_ns = attempt.result(), "", now_ns
            except (OSError, CourtsideError) as error:
                self._drop(_reason(error), now_ns)

    def read(self, now: Clock) -> list[Report]:
        try:
            reports = self.driver.read(now) if self.driver else []
        except (OSError, CourtsideError) as error:
            self._drop(_reason(error), now())
            return []
        if reports:
            self._has_spoken = True
        return reports

    def close(self) -> None:
        if self.driver:
            self.driver.close()
        self.driver = None

    def _try(self, result: "Future[Driver]") -> None:
        try:
            result.set_result(self._connect())
        except Exception as error:
            result.set_exception(error)

    def _drop(self, problem: str, now_ns: int) -> None:
        self.close()
        self.problem, self._heard_ns = problem, now_ns


def _reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
