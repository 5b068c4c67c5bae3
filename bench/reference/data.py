"""The measured table tennis files, which are not part of this repository."""

from pathlib import Path

import numpy as np

from courtside_core.errors import CourtsideError


def measured(data: Path, name: str) -> np.ndarray:
    path = data / "table_tennis" / f"{name}.csv"
    if not path.is_file():
        raise CourtsideError(f"{path} is missing; name the data folder with --data")
    return np.loadtxt(path, delimiter=",", skiprows=1)
