"""Where Courtside keeps files that it can make again."""

import os
from pathlib import Path


def cache_folder(name: str) -> Path:
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "courtside" / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
