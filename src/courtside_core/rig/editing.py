"""Changes values in a rig file, and keeps everything else as it was typed."""

import copy
import io
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

from courtside_core.documents import Document, as_key
from courtside_core.errors import CourtsideError
from courtside_core.rig import Rig
from courtside_core.vectors import Vec3

Changes = Mapping[tuple[str, ...], Vec3]


def update_rig(path: Path, changes: Changes) -> None:
    """All or nothing: the file is replaced only by one that reads as a rig."""
    path = path.resolve()
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    content = yaml.load(path.read_bytes())
    for keys, values in changes.items():
        section = content
        for key in keys[:-1]:
            section = _own_child(section, key, CommentedMap())
        numbers = _own_child(section, keys[-1], CommentedSeq([0, 0, 0]))
        for index, value in enumerate(values):
            numbers[index] = round(float(value), 4) + 0.0
    text = io.StringIO()
    yaml.dump(content, text)
    draft = path.with_name(f".{path.name}.new")
    try:
        draft.write_text(text.getvalue(), "utf-8")
        shutil.copymode(path, draft)
        document = Document(draft)
        document.validate(Rig, document.content)
        draft.replace(path)
    except OSError as error:
        raise CourtsideError(f"cannot write {path}: {error.strerror}") from None
    finally:
        draft.unlink(missing_ok=True)


def _own_child(section: CommentedMap, key: str, empty: Any) -> Any:
    """What is under the key, made if it is absent, and no longer shared through an anchor."""
    typed = next((each for each in section if as_key(str(each)) == key), key)
    if section.get(typed) is None:
        if isinstance(empty, CommentedSeq):
            empty.fa.set_flow_style()
        section[typed] = empty
    elif section[typed].anchor.value:
        section[typed] = _unshared(copy.deepcopy(section[typed]))
    return section[typed]


def _unshared(node: Any) -> Any:
    if isinstance(node, CommentedMap | CommentedSeq):
        node.yaml_set_anchor(None)
        for child in node.values() if isinstance(node, CommentedMap) else node:
            _unshared(child)
    return node
