"""Reads the YAML files that people write, with errors that name the line, the key and the fix."""

import re
import typing
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from courtside_core.errors import CourtsideError, not_one_of
from courtside_core.files import parse_file

LARGEST_BYTES = 1_000_000
MOST_VALUES = 100_000
DEEPEST = 20

Keys = tuple[str | int, ...]
Model = TypeVar("Model", bound=BaseModel)


def as_key(typed: str) -> str:
    return re.sub(r"[ -]", "_", typed.strip().lower())


Name = Annotated[str, AfterValidator(as_key)]  # a value that refers to a key


class Section(BaseModel):
    """A part of a document: fixed once read, with no unknown keys. Choices ignore letter case."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        given = dict(given)
        for key, value in given.items():
            if key not in cls.model_fields:
                raise fault(f"unknown key. {not_one_of(key, cls.model_fields)}", key)
            is_choice = typing.get_origin(cls.model_fields[key].annotation) is Literal
            if is_choice and isinstance(value, str):
                given[key] = value.lower()
        return given


KeysByType = Mapping[str, tuple[tuple[str, ...], tuple[str, ...]]]


def check_keys_of_type(section: Section, kind: str, keys: KeysByType) -> None:
    """`keys` gives, for each type of a section, those that it needs and those that it may have."""
    needed, optional = keys[kind]
    for key in sorted(section.model_fields_set - {*needed, *optional}):
        if kinds := [name for name, (must, may) in keys.items() if key in must + may]:
            raise fault(f"this is for type: {' or '.join(kinds)}, not {kind}", key)
    for key in needed:
        if key not in section.model_fields_set:
            raise fault(f"this is required for type: {kind}", key)


def fault(message: str, *keys: str | int) -> PydanticCustomError:
    """For a validator to raise about keys inside its section."""
    return PydanticCustomError("fault", "{message}", {"message": message, "keys": keys})


class Document:
    """Values stay text until a model says what they are, so YAML's own guesses never apply."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lines: dict[Keys, int] = {(): 1}
        source = parse_file(path, LARGEST_BYTES, bytes)
        try:
            root = yaml.compose(source, yaml.BaseLoader)
        except RecursionError:
            raise CourtsideError(f"{path} is nested more than {DEEPEST} deep") from None
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            hint = " Indent with spaces, not tabs." if "'\\t'" in str(error.problem) else ""
            raise CourtsideError(f"{path}, line {line}: not YAML: {error.problem}.{hint}") from None
        except yaml.YAMLError:
            raise CourtsideError(f"{path} is not text; save it as UTF-8") from None
        if not isinstance(root, yaml.MappingNode):
            raise CourtsideError(f"{path} should hold 'key: value' lines")
        self.content: dict[str, Any] = self._read(root, ())

    def validate(self, model: type[Model], content: Any, at: Keys = ()) -> Model:
        """Check `content`, which came from under the keys `at`."""
        try:
            return model.model_validate(content, context={"folder": self.path.parent})
        except ValidationError as error:
            keys, message = explain(error)
            raise self.error_at(at + keys, message) from None

    def error_at(self, keys: Keys, message: str) -> CourtsideError:
        known = next(keys[:n] for n in range(len(keys), -1, -1) if keys[:n] in self._lines)
        name = ".".join(map(str, keys))
        return CourtsideError(f"{self.path}, line {self._lines[known]}: {name}: {message}")

    def _read(self, node: yaml.Node, keys: Keys) -> Any:
        if len(self._lines) > MOST_VALUES or len(keys) > DEEPEST:
            raise CourtsideError(
                f"{self.path} has more than {MOST_VALUES} values or {DEEPEST} levels"
            )
        if isinstance(node, yaml.SequenceNode):
            for index, item in enumerate(node.value):
                self._lines[(*keys, index)] = item.start_mark.line + 1
            return [self._read(item, (*keys, index)) for index, item in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            content = {}
            for key_node, value_node in node.value:
                key = as_key(str(key_node.value))
                repeated = (*keys, key) in self._lines
                self._lines[(*keys, key)] = key_node.start_mark.line + 1
                if repeated:
                    raise self.error_at((*keys, key), "this key is given twice")
                if (value := self._read(value_node, (*keys, key))) is not None:
                    content[key] = value
            return content
        is_empty = not getattr(node, "style", None) and node.value in ("", "~", "null")
        return None if is_empty else node.value


def explain(error: ValidationError) -> tuple[Keys, str]:
    """The keys at fault and the reason, for the first thing that is wrong."""
    first: ErrorDetails = error.errors()[0]
    keys = tuple(key for key in first["loc"] if key != "[key]")
    if first["type"] == "fault":
        return keys + first["ctx"]["keys"], first["msg"]
    if first["type"] == "missing":
        return keys, "this is required"
    if first["type"] in ("model_type", "dict_type"):
        return keys, f"should hold 'key: value' lines, not {first['input']!r:.60}"
    reason = first["msg"].removeprefix("Input ").removeprefix("Value error, ")
    return keys, f"{reason} (got {first['input']!r:.60})"


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with `changes` laid over it, section by section."""
    result = dict(base)
    for key, value in changes.items():
        both_sections = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        result[key] = merged(base[key], value) if both_sections else value
    return result


def readable_version(kind: str, readable: int) -> AfterValidator:
    def check(version: int) -> int:
        if version != readable:
            raise fault(f"this Courtside reads {kind} version {readable}, not {version}")
        return version

    return AfterValidator(check)
