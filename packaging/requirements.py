"""Print what ./run must install, one requirement a line: requirements.py wheels|ros [EXTRA ...]."""

import sys
from pathlib import Path

from pip._vendor import tomli  # pip is all that a new environment has, and 3.10 lacks tomllib

route, *extras = sys.argv[1:]
config = tomli.loads(Path(__file__).parents[1].joinpath("pyproject.toml").read_text())
wanted = config["project"]["dependencies"] + config["build-system"]["requires"]
for extra in extras:
    wanted += config["project"]["optional-dependencies"][extra]
print("\n".join(name for name in wanted if route == "wheels" or not name.startswith("ros-")))
