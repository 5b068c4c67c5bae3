"""Sizes up a model, with all that it names, before MuJoCo reads and expands it."""

import math
import struct
from html.parser import HTMLParser
from itertools import product
from pathlib import Path

from courtside_core.errors import CourtsideError
from courtside_core.files import Allowance, parse_file
from courtside_sports.workbench.settings import LARGEST_MODEL_BYTES

LARGEST_ASSETS_BYTES, MOST_COPIES, MOST_PARTS = 200_000_000, 2_000, 100
_FOLDER_KEYS = {"assetdir", "meshdir", "texturedir"}
_PNG, _PIXEL_BYTES = b"\x89PNG", 4


def check_size(path: Path, text: str) -> None:
    whole = _Whole(path.parent)
    if whole.copies_in(text, path.parent) > MOST_COPIES:
        raise CourtsideError(f"its counts make more than the limit of {MOST_COPIES:,} copies")
    whole.check_assets()


class _Tags(HTMLParser):
    """MuJoCo takes files that XML's parsers refuse, such as those with -- in a comment."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.found: list[tuple[str, dict[str, str]] | None] = []
        """None is an element's end."""
        self.feed(text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.found.append((tag, {key: value for key, value in attrs if value}))

    def handle_endtag(self, tag: str) -> None:
        self.found.append(None)


class _Whole:
    def __init__(self, folder: Path) -> None:
        self._folder, self._parts = folder, 0
        self._allowance = Allowance(LARGEST_ASSETS_BYTES)
        self._subfolders: dict[tuple[Path, str], str] = {}
        self._assets: set[tuple[Path, str]] = set()

    def copies_in(self, text: str, folder: Path) -> int:
        """Those that <replicate>, <composite> and <flexcomp> make. It notes the assets too."""
        counts: list[int | None] = []  # of each open element
        inside = [0]
        for found in _Tags(text).found:
            if found:
                tag, given = found
                counts.append(_product(given, "count") if "count" in given else None)
                inside.append(self._note(tag, given, folder))
            elif counts:
                count, copies = counts.pop(), min(inside.pop(), MOST_COPIES + 1)
                inside[-1] += copies if count is None else count * max(copies, 1)
        return sum(inside)

    def check_assets(self) -> None:
        for path in {path for asset in self._assets for path in self._places(*asset)}:
            with path.open("rb") as file:
                if len(head := file.read(24)) == 24 and head.startswith(_PNG):
                    pixels = math.prod(struct.unpack(">II", head[16:]))
                    self._allowance.spend(_PIXEL_BYTES * pixels, f"unpacking {path}")

    def _note(self, tag: str, given: dict[str, str], folder: Path) -> int:
        """The copies in the part that it names, if it names one."""
        if tag == "compiler":
            self._subfolders |= {(folder, key): given[key] for key in _FOLDER_KEYS & given.keys()}
        elif tag in ("texture", "hfield"):
            pixels = _product(given, "width", "height", "nrow", "ncol")
            self._allowance.spend(_PIXEL_BYTES * pixels, f"a <{tag}>")
        names = [value for key, value in given.items() if key.startswith("file")]
        if tag not in ("include", "model"):
            self._assets.update((folder, name) for name in names)
            return 0
        self._parts += 1
        if self._parts > MOST_PARTS:
            raise CourtsideError(
                f"it includes itself, or more than the limit of {MOST_PARTS} files"
            )
        copies = 0
        for path in (path for name in names for path in self._places(folder, name)):
            text = parse_file(path, LARGEST_MODEL_BYTES, bytes).decode(errors="replace")
            copies = max(copies, self.copies_in(text, path.parent))
        return copies

    def _places(self, folder: Path, name: str) -> list[Path]:
        """Which one MuJoCo takes depends on its version and on `strippath`."""
        subfolders = {"", *self._subfolders.values()}
        forms = product({self._folder, folder}, subfolders, {name, Path(name).name})
        return self._allowance.admit(Path(*form) for form in forms)


def _product(given: dict[str, str], *keys: str) -> int:
    words = (word for key in keys for word in given.get(key, "").split()[:3])
    return math.prod(int(word[:18]) for word in words if word.lstrip("+").isdecimal())
