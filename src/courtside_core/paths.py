"""Names for new files, so that nothing is overwritten."""

import os
from itertools import chain, count
from pathlib import Path


def unused(path: Path, suffix: str = "") -> Path:
    """`path` with the suffix or, if that exists, with _2, _3 and so on before the suffix."""
    names = chain([path.name], (f"{path.name}_{number}" for number in count(2)))
    paths = (path.with_name(name + suffix) for name in names)
    return next(each for each in paths if not os.path.lexists(each))
