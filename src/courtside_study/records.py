"""A study's folder. Each person is one file, which is whole and on the disk after every change."""

import fcntl
import json
import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from courtside_core.documents import explain
from courtside_core.errors import CourtsideError
from courtside_core.files import parse_file
from courtside_study.protocol import Protocol, load_protocol

FORMAT = 1
LARGEST_BYTES = 100_000_000
INDEX, PEOPLE, RECORDINGS = "study.json", "participants", "recordings"
PARTICIPANTS_CSV, TRIALS_CSV, REPORT = "participants.csv", "trials.csv", "report.html"

Hand = Literal["right", "left"]
Opponent = Literal["person", "robot", "none"]
_Stored = TypeVar("_Stored", bound=BaseModel)


class Run(BaseModel):
    """One attempt at one block."""

    id: str
    """Shared by those who played it together."""
    step: str
    level: str
    status: Literal["running", "done", "interrupted", "redone", "skipped"]
    reason: str = ""
    player: int
    opponent: Opponent
    bag: str = ""
    trials: list[dict[str, Any]] = []


class Participant(BaseModel):
    code: str
    player: int
    eye_distance_mm: float
    hand: Hand
    pilot: bool
    synthetic: bool
    """A bot sat in the seat."""
    orders: dict[str, list[str]]
    stopped_by: str = ""
    answers: dict[str, int | str] = {}
    answered: list[str] = []
    """The steps whose forms are handed in."""
    runs: list[Run] = []


class Visit(BaseModel):
    codes: list[str]
    against_robot: bool
    is_open: bool = True
    earlier_recordings: list[str] = []
    recordings: list[str] = []


class Index(BaseModel):
    format: int = FORMAT
    protocol: Protocol
    visits: list[Visit] = []
    erased: dict[str, str] = {}
    """Why each of these codes has no data."""
    to_delete: list[str] = []


class Records:
    def __init__(self, folder: Path, index: Index | None = None) -> None:
        self.folder = folder
        self.index = index or _read(folder / INDEX, Index)
        self.protocol = self.index.protocol
        codes = (code for visit in self.index.visits for code in visit.codes)
        self.people = {
            code: _read(self._file_of(code), Participant)
            for code in codes
            if code not in self.index.erased
        }

    @classmethod
    def chosen(cls, folder: Path, protocol_name: str) -> "Records":
        """The study that is there, or a new one. Nothing is written yet."""
        if not (folder / INDEX).exists():
            for name in (PEOPLE, RECORDINGS, PARTICIPANTS_CSV, TRIALS_CSV, REPORT):
                if (folder / name).exists():
                    raise CourtsideError(f"{folder} is no study, and has a '{name}' of its own")
            return cls(folder, Index(protocol=load_protocol(protocol_name or "thesis")))
        records = cls(folder)
        protocol = load_protocol(protocol_name) if protocol_name else records.protocol
        if records.people and _dump(protocol) != _dump(records.protocol):
            raise CourtsideError(
                f"{folder} has participants under a protocol that differs from '{protocol_name}'. "
                "Leave out the protocol to go on with theirs, or choose a new folder"
            )
        return cls(folder, records.index.model_copy(update={"protocol": protocol}))

    def claim(self) -> None:
        """Become the only writer, until `release`."""
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._claim = os.open(self.folder, os.O_RDONLY)
            fcntl.flock(self._claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
            self.save_index()
            (self.folder / PEOPLE).mkdir(exist_ok=True)
        except BlockingIOError:
            self.release()
            raise CourtsideError(f"the study in {self.folder} is already running") from None
        except OSError as error:
            raise CourtsideError(f"cannot write to {self.folder}: {error.strerror}") from None
        self._finish_erasing()

    def release(self) -> None:
        os.close(self._claim)

    def save(self, person: Participant) -> None:
        _write(self._file_of(person.code), person.model_dump_json(indent=1))

    def save_index(self) -> None:
        _write(self.folder / INDEX, self.index.model_dump_json(indent=1))

    def recordings(self) -> set[str]:
        return {path.name for path in (self.folder / RECORDINGS).glob("*")}

    def recordings_of(self, visit: Visit) -> list[str]:
        """Whatever was recorded while it was open, even if a crash left no row that names it."""
        since = self.recordings() - set(visit.earlier_recordings)
        return sorted(since) if visit.is_open else visit.recordings

    def erase(self, code: str, why: str) -> None:
        """The decision is stored first, so that a crash cannot leave it half done."""
        visit = next(visit for visit in self.index.visits if code in visit.codes)
        self.index.erased[code] = why
        self.index.to_delete += self.recordings_of(visit)
        visit.recordings = []
        del self.people[code]
        (self.folder / REPORT).unlink(missing_ok=True)
        self.save_index()
        self._finish_erasing()

    def _finish_erasing(self) -> None:
        doomed = {f"{RECORDINGS}/{name}" for name in self.index.to_delete}
        try:
            for path in (self.folder / PEOPLE).iterdir():
                if path.name.partition(".")[0] in self.index.erased:
                    path.unlink()
            for name in self.recordings().intersection(self.index.to_delete):
                shutil.rmtree(self.folder / RECORDINGS / name)
        except OSError as error:
            raise CourtsideError(f"cannot delete {error.filename}: {error.strerror}") from None
        for person in self.people.values():
            for run in (run for run in person.runs if run.bag in doomed):
                run.bag = ""
                self.save(person)
        self.index.to_delete = []
        self.save_index()

    def _file_of(self, code: str) -> Path:
        return self.folder / PEOPLE / f"{code}.json"


def _dump(protocol: Protocol) -> str:
    """Unlike equality, this minds the order of the questions."""
    return protocol.model_dump_json()


def _read(path: Path, kind: type[_Stored]) -> _Stored:
    try:
        stored = parse_file(path, LARGEST_BYTES, json.loads)
        if kind is Index and isinstance(stored, dict) and stored.get("format") != FORMAT:
            found = stored.get("format")
            raise CourtsideError(f"{path}: this Courtside reads format {FORMAT}, not {found}")
        return kind.model_validate(stored)
    except ValidationError as error:
        keys, reason = explain(error)
        raise CourtsideError(f"{path}: {'.'.join(map(str, keys))}: {reason}") from None
    except (ValueError, RecursionError) as error:
        raise CourtsideError(f"{path} is not JSON: {error}") from None


def _write(path: Path, text: str) -> None:
    draft = path.with_name(f"{path.name}.part")
    try:
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
        folder = os.open(path.parent, os.O_RDONLY)
        os.fsync(folder)
        os.close(folder)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise CourtsideError(f"cannot write {path}: {error.strerror}") from None
