"""A protocol's questionnaires, and the scales that they are answered on."""

import re
from collections.abc import Collection, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, Field, model_validator

from courtside_core.documents import Name, Section, fault
from courtside_core.errors import not_one_of

TEXT = "text"  # the scale of an item that is answered in words


def _names_a_column(key: str) -> str:
    if not re.fullmatch("[a-z0-9][a-z0-9_]{0,59}", key):
        raise fault("this becomes part of a column's name: use up to 60 of a to z, 0 to 9 and _")
    return key


Key = Annotated[str, AfterValidator(_names_a_column)]


def known(name: str, choices: Collection[str], *keys: str | int) -> None:
    if name not in choices:
        raise fault(f"there is no '{name}'. {not_one_of(name, choices)}", *keys)


class Scale(Section):
    first: int = Field(1, ge=-100, le=100)
    labels: list[str] = Field(min_length=2, max_length=21)

    @model_validator(mode="before")
    @classmethod
    def _may_be_only_labels(cls, given: Any) -> Any:
        return {"labels": given} if isinstance(given, list) else given

    @property
    def last(self) -> int:
        return self.first + len(self.labels) - 1

    def value_of(self, label: str) -> int | None:
        """None unless it is the label of exactly one point."""
        wanted = " ".join(label.casefold().split())
        found = [n for n, own in enumerate(self.labels, self.first) if own.casefold() == wanted]
        return found[0] if len(found) == 1 else None


class Item(Section):
    text: str = Field(min_length=1)
    scale: Name = ""
    group: str = ""
    reverse: bool = False
    per: Name = ""
    """A factor: it is asked once for each condition that the person played."""
    needs: Name = ""
    """A factor: it is asked only of those who played under it."""
    must_be: str = ""
    """The only answer with which the person goes on."""

    @model_validator(mode="before")
    @classmethod
    def _may_be_only_text(cls, given: Any) -> Any:
        return {"text": given} if isinstance(given, str) else given


class Questionnaire(Section):
    title: str
    intro: str = ""
    scale: Name = ""
    scored: bool = False
    """Whether its items measure one thing, of which their mean is the score."""
    screening: bool = False
    """Whether everything about a person whom it stops is deleted."""
    items: dict[Key, Item] = Field(min_length=1, max_length=200)

    def check(self, scales: Mapping[str, Scale], *at: str) -> None:
        ranges = set()
        for key, item in self.items.items():
            keys, name = (*at, "items", key), item.scale or self.scale
            if not name:
                raise fault("this needs a 'scale', or its questionnaire does", *keys)
            known(name, {*scales, TEXT}, *(keys if item.scale else at), "scale")
            scale = scales.get(name)
            if item.must_be and (scale is None or scale.value_of(item.must_be) is None):
                choices = not_one_of(item.must_be, scale.labels) if scale else ""
                raise fault(f"this must be a label of its scale. {choices}", *keys, "must_be")
            ranges |= {(scale.first, scale.last)} if scale else set()
            if self.scored and len(ranges) > 1:
                raise fault("the items of a scored questionnaire must share one range", *keys)
        if self.scored and not ranges:
            raise fault("no item has a scale to score", *at, "scored")
