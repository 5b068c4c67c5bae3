"""A study's protocol: who is asked what, and what they play. docs/study.md describes each key."""

from importlib import import_module
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, ValidationError, model_validator

from courtside_core.documents import Document, Name, Section, explain, fault, readable_version
from courtside_core.errors import CourtsideError, not_one_of
from courtside_core.rig.display import Opponent
from courtside_sports.game import load_activity
from courtside_study.questions import Item, Key, Questionnaire, Scale, known

VERSION = 1
SHIPPED = {path.stem: path for path in Path(__file__).with_name("protocols").glob("*.yaml")}
_TRACKING = {"delay_ms", "hide_delay", "dropout_percent", "dropout_ms"}


class Condition(Section):
    """Every key but the label is a parameter of the render node or the tracker."""

    label: str = ""
    stereo: bool = True
    head_tracking: bool = True
    opponent: Opponent = "mesh"
    trail: bool = False
    landing_mark: bool = False
    delay_ms: float = Field(0.0, ge=0, le=1000)
    hide_delay: bool = False
    dropout_percent: float = Field(0.0, ge=0, le=100)
    dropout_ms: float = Field(200.0, ge=10, le=5000)

    @property
    def display(self) -> dict[str, Any]:
        return self.model_dump(exclude={"label", *_TRACKING})

    @property
    def tracking(self) -> dict[str, Any]:
        return self.model_dump(include=_TRACKING)


class Step(Section):
    ask: Name = ""
    when: Literal["", "before", "after"] = ""
    play: Name = ""
    under: Name = ""
    """The factor, each of whose conditions gets a block."""
    practice: bool = False

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> "Step":
        if bool(self.ask) == bool(self.play):
            raise fault("a step needs either 'ask' or 'play'")
        for key in ("under", "practice") if self.ask else ("when",):
            if getattr(self, key):
                raise fault(f"this is for a step with '{'play' if self.ask else 'ask'}'", key)
        return self

    @property
    def name(self) -> str:
        return joined(self.ask or self.play, self.when, "practice" * self.practice)


class Question(NamedTuple):
    """One item as it is put: in one step, and perhaps about one condition."""

    column: str
    step: Step
    key: str
    item: Item
    scale: Scale | None
    level: str


class Analysis(Section):
    between: list[Name] = Field([], max_length=2)
    """The questions whose answers divide people into groups for the ANOVA."""


class Protocol(Section):
    version: Annotated[int, readable_version("protocol", VERSION)] = VERSION
    title: str
    wording: str = ""
    """Where the questions come from. The report repeats it."""
    activity: str = "table_tennis"
    quality: Literal["low", "medium", "high"] = "medium"
    scales: dict[Key, Scale] = {}
    questionnaires: dict[Key, Questionnaire] = {}
    factors: dict[Key, Annotated[dict[Key, Condition], Field(min_length=2, max_length=12)]] = {}
    tasks: dict[Key, dict[str, Any]] = {}
    steps: list[Step] = Field(min_length=1, max_length=200)
    analysis: Analysis = Analysis()

    @model_validator(mode="after")
    def _holds_together(self) -> "Protocol":
        for name in self.tasks:
            try:
                self.task(name)
            except ValidationError as error:
                keys, reason = explain(error)
                raise fault(reason, "tasks", name, *keys) from None
            except (CourtsideError, ModuleNotFoundError):
                raise fault(f"'{self.activity}' is no activity with tasks", "activity") from None
        for name, questionnaire in self.questionnaires.items():
            questionnaire.check(self.scales, "questionnaires", name)
        played: set[str] = set()
        for index, step in enumerate(self.steps):
            self._check_step(step, index, played)
            played |= {step.under} - {""}
        self._check_columns()
        choices = [question.column for question in self.questions() if question.scale]
        for index, column in enumerate(self.analysis.between):
            known(column, choices, "analysis", "between", index)
        return self

    def task(self, name: str) -> Any:
        """An instance of the activity's own `Task`."""
        tasks = import_module(f"{load_activity(self.activity).__name__}.tasks")
        return tasks.Task.model_validate(self.tasks[name])

    def label(self, factor: str, level: str) -> str:
        return self.factors[factor][level].label or level

    def questions(self, step: Step | None = None) -> list[Question]:
        """Of one step, or of all."""
        if step is None:
            return [question for each in self.steps for question in self.questions(each)]
        form = self.questionnaires.get(step.ask)
        return [
            Question(joined(step.name, key, level), step, key, item, scale, level)
            for key, item in (form.items.items() if form else ())
            for scale in [self.scales.get(item.scale or form.scale) if form else None]
            for level in self.factors.get(item.per, [""])
        ]

    def totals(self, step: Step) -> dict[str, tuple[str, str]]:
        """The measure and condition of each column that a step's blocks are summed into."""
        measures = self.task(step.play).measures if step.play and not step.practice else ()
        pairs = product(measures, self.factors.get(step.under, [""]))
        return {joined(step.name, *pair): pair for pair in pairs}

    def _check_step(self, step: Step, index: int, played: set[str]) -> None:
        at = "steps", index
        if any(earlier.name == step.name for earlier in self.steps[:index]):
            how = "give them 'when: before' and 'when: after'" if step.ask else "copy the task"
            raise fault(f"an earlier step is '{step.name}' too; {how}", *at)
        if step.play:
            known(step.play, self.tasks, *at, "play")
            if step.under:
                known(step.under, self.factors, *at, "under")
            return
        known(step.ask, self.questionnaires, *at, "ask")
        for key, item in self.questionnaires[step.ask].items.items():
            if (factor := item.per or item.needs) and factor not in played:
                keys = "questionnaires", step.ask, "items", key, "per" if item.per else "needs"
                known(factor, self.factors, *keys)
                raise fault(f"no step before this is asked plays under '{factor}'", *keys)

    def _check_columns(self) -> None:
        """A sheet's titles are read whatever their punctuation, so they must differ without it."""
        seen: set[str] = set()
        for index, step in enumerate(self.steps):
            for column in (*(q.column for q in self.questions(step)), *self.totals(step)):
                if column.replace("_", "") in seen:
                    raise fault(f"two columns would be '{column}'; rename one", "steps", index)
                seen.add(column.replace("_", ""))


def joined(*names: str) -> str:
    return "_".join(filter(None, names))


def load_protocol(name: str) -> Protocol:
    """A shipped one or a file. With `based_on`, what it names replaces the same in the base."""
    path = SHIPPED.get(name.lower()) or Path(name).expanduser()
    if not path.exists():
        reason = f"'{name}' is no file and no shipped protocol. {not_one_of(name, SHIPPED)}"
        raise CourtsideError(f"protocol: {reason}")
    document = Document(path)
    content = dict(document.content)
    if base_name := str(content.pop("based_on", "")).lower():
        if base_name not in SHIPPED:
            raise document.error_at(("based_on",), f"unknown. {not_one_of(base_name, SHIPPED)}")
        base = Document(SHIPPED[base_name]).content
        if "questionnaires" in content:
            base["wording"] = f"Some questionnaires are the lab's own. {base['wording']}"
        for key, value in content.items():
            both_sections = isinstance(value, dict) and isinstance(base.get(key), dict)
            base[key] = base[key] | value if both_sections else value
        content = base
    return document.validate(Protocol, content)
