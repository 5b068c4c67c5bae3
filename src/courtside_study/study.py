"""Runs a study: who is here, what each does next, and every change to the records."""

import secrets
from collections.abc import Collection
from typing import Annotated, Any, NamedTuple

from pydantic import Field, StrictInt, StringConstraints

from courtside_core.documents import Section
from courtside_core.errors import CourtsideError
from courtside_core.names import opponent_of
from courtside_study.protocol import Condition, Question, Step
from courtside_study.records import Hand, Opponent, Participant, Records, Run, Visit
from courtside_study.rows import export
from courtside_study.schedule import Stage, next_orders, questions_for, stages

LONGEST_TEXT = 10_000
Reason = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]
Answer = StrictInt | str | None


class Newcomer(Section):
    player: int = Field(ge=1, le=2)
    eye_distance_mm: float = Field(63.0, ge=40, le=85)
    hand: Hand = "right"


class Block(NamedTuple):
    """One attempt, by everyone who plays in it."""

    id: str
    step: Step
    runs: list[tuple[Participant, Run]]


class Study:
    """Not safe for two threads at once."""

    def __init__(self, records: Records, simulated: Collection[int] = ()) -> None:
        """`simulated` is the seats that bots sit in."""
        records.claim()
        self.records, self.protocol = records, records.protocol
        self.block: Block | None = None
        self.was_cut_off = False
        """Whether a block was being played when the last console ended."""
        self._simulated = simulated
        for person in records.people.values():
            for run in (run for run in person.runs if run.status == "running"):
                run.status, run.reason = "interrupted", "the console stopped"
                records.save(person)
                self.was_cut_off = True
        export(records)

    @property
    def visit(self) -> Visit | None:
        return next((visit for visit in self.records.index.visits if visit.is_open), None)

    def present(self) -> list[Participant]:
        codes, people = self.visit.codes if self.visit else [], self.records.people
        return [people[code] for code in codes if code in people]

    def stages(self, person: Participant) -> list[Stage]:
        return stages(self.protocol, person, has_opponent=self._opponent(person) != "none")

    def next_stage(self, person: Participant) -> Stage | None:
        pending = (stage for stage in self.stages(person) if not stage.is_done)
        return None if person.stopped_by else next(pending, None)

    def condition(self, step: Step, run: Run) -> Condition:
        return self.protocol.factors[step.under][run.level] if run.level else Condition()

    def enrol(
        self, people: list[Newcomer], pilot: bool = False, against_robot: bool = False
    ) -> list[str]:
        """Opens a visit, and gives each person a code."""
        if self.visit:
            raise CourtsideError("end the visit that is open first")
        if not people or len({person.player for person in people}) < len(people):
            raise CourtsideError("a visit needs one or two people, each in a seat of their own")
        records, prefix = self.records, "pilot" if pilot else "P"
        used = sum(code.startswith(prefix) for v in records.index.visits for code in v.codes)
        codes = [f"{prefix}{used + n:02}" for n in range(1, len(people) + 1)]
        for code, newcomer in zip(codes, people, strict=True):
            peers = (other for other in records.people.values() if other.pilot == pilot)
            records.people[code] = Participant(
                code=code,
                **dict(newcomer),
                pilot=pilot,
                synthetic=newcomer.player in self._simulated,
                orders=next_orders(self.protocol, peers),
            )
            records.save(records.people[code])
        visit = Visit(codes=codes, against_robot=against_robot and len(people) == 1)
        visit.earlier_recordings = sorted(records.recordings())
        records.index.visits.append(visit)
        records.save_index()
        return codes

    def swap_ends(self) -> None:
        self._check_idle()
        for person in self.present():
            person.player = opponent_of(person.player)
            self.records.save(person)

    def end_visit(self) -> None:
        self._check_idle()
        if visit := self.visit:
            visit.recordings = self.records.recordings_of(visit)
            visit.is_open, visit.earlier_recordings = False, []
            self.records.save_index()
            export(self.records)

    def withdraw(self, code: str) -> None:
        """Deletes the person's data, and every bag of their visit, since those hold both seats."""
        if code not in self.records.people:
            raise CourtsideError(f"there is no participant '{code}'")
        if self.visit and code in self.visit.codes:
            self._check_idle()
        self.records.erase(code, "withdrew")
        export(self.records)

    def form(self, code: str) -> tuple[Step, list[Question]] | None:
        """What this person should be answering now."""
        person = self._here(code)
        stage = self.next_stage(person)
        if stage is None or not stage.step.ask:
            return None
        return stage.step, questions_for(self.protocol, person, stage.step)

    def answer(self, code: str, column: str, value: Answer = None) -> None:
        """No value takes the answer back."""
        _, questions = self.form(code) or (None, [])
        question = next((each for each in questions if each.column == column), None)
        if question is None:
            raise CourtsideError(f"{code} is not being asked '{column}' now")
        person, scale = self._here(code), question.scale
        if value is None or value == "":
            person.answers.pop(column, None)
        elif scale and value not in range(scale.first, scale.last + 1):
            raise CourtsideError(f"{column} takes a number from {scale.first} to {scale.last}")
        elif not scale and not (isinstance(value, str) and len(value) <= LONGEST_TEXT):
            raise CourtsideError(f"{column} takes text of up to {LONGEST_TEXT:,} characters")
        else:
            person.answers[column] = value
        self.records.save(person)

    def hand_in(self, code: str, step: str) -> None:
        """Any question may be left out, apart from those that decide whether to go on."""
        asked, questions = self.form(code) or (None, [])
        if asked is None or asked.name != step:
            raise CourtsideError(f"{code} is not being asked '{step}' now")
        person = self._here(code)
        wanted = {
            question.column: question.scale.value_of(question.item.must_be)
            for question in questions
            if question.scale and question.item.must_be
        }
        wrong = [c for c, value in wanted.items() if person.answers.get(c, value) != value]
        if not wrong and wanted.keys() - person.answers.keys():
            raise CourtsideError("every question on this page needs an answer")
        if wrong and self.protocol.questionnaires[asked.ask].screening:
            self._check_idle()
            self.records.erase(code, f"did not pass '{step}'")
        else:
            person.stopped_by = " ".join(wrong)
            person.answered.append(step)
            self.records.save(person)
        export(self.records)

    def skip(self, code: str, reason: Reason) -> None:
        block = self._attempt(code)
        self._settle(block, "skipped", reason)

    def redo(self, code: str, run: str, reason: Reason) -> None:
        """The attempt is kept, and no longer counts. Whoever shared it plays again too."""
        self._check_idle()
        if not any(stage.run and stage.run.id == run for stage in self.stages(self._here(code))):
            raise CourtsideError(f"{code} has no finished block '{run}'")
        for person in self.present():
            for each in (each for each in person.runs if each.id == run):
                each.status, each.reason = "redone", reason
                self.records.save(person)
        export(self.records)

    def start(self, code: str) -> None:
        """Whoever conducts the study then plays `block`, and calls `finish`."""
        block = self._attempt(code)
        for person, _ in block.runs:
            self.records.save(person)
        self.block = block

    def note_trial(self, player: int, values: dict[str, Any], bag: str) -> None:
        for person, run in self.block.runs if self.block else []:
            if run.player == player:
                run.bag = bag
                run.trials.append(values)
                self.records.save(person)

    def finish(self, interruption: str = "") -> None:
        block, self.block = self.block, None
        if block:
            self._settle(block, "interrupted" if interruption else "done", interruption)

    def waiting_for(self, person: Participant) -> Participant | None:
        """The partner, if this person's next block needs them and they have other things to do."""
        stage = self.next_stage(person)
        for other in self._players(person, stage.step) if stage and stage.step.play else []:
            theirs = self.next_stage(other)
            if stage and not (theirs and theirs.step == stage.step):
                return other
        return None

    def _attempt(self, code: str) -> Block:
        self._check_idle()
        first = self._here(code)
        stage = self.next_stage(first)
        if stage is None or not stage.step.play:
            raise CourtsideError(f"{code} has nothing to play now")
        if partner := self.waiting_for(first):
            raise CourtsideError(f"{partner.code} has not reached this game yet")
        block = Block(secrets.token_hex(4), stage.step, [])
        has_opponent = self.protocol.task(stage.step.play).has_opponent
        for person in self._players(first, stage.step):
            run = Run(
                id=block.id,
                step=stage.step.name,
                level=(self.next_stage(person) or stage).level,
                status="running",
                player=person.player,
                opponent=self._opponent(person) if has_opponent else "none",
            )
            person.runs.append(run)
            block.runs.append((person, run))
        return block

    def _settle(self, block: Block, status: Any, reason: str) -> None:
        for _, run in block.runs:
            run.status, run.reason = status, reason
        for person, _ in block.runs:
            self.records.save(person)
        export(self.records)

    def _players(self, person: Participant, step: Step) -> list[Participant]:
        together = self.protocol.task(step.play).has_opponent
        return [p for p in self.present() if p is person or (together and not p.stopped_by)]

    def _opponent(self, person: Participant) -> Opponent:
        if any(other is not person and not other.stopped_by for other in self.present()):
            return "person"
        return "robot" if self.visit and self.visit.against_robot else "none"

    def _here(self, code: str) -> Participant:
        for person in self.present():
            if person.code == code:
                return person
        raise CourtsideError(f"'{code}' is not in the visit that is open")

    def _check_idle(self) -> None:
        if self.block:
            raise CourtsideError("a block is being played; wait for its end, or stop it")
