"""Finds the package's files, wherever pip or colcon put them."""

import os
import sys
from pathlib import Path
from xml.etree import ElementTree

from ament_index_python import PackageNotFoundError, get_package_prefix

from courtside_core.errors import CourtsideError

PACKAGE = "courtside"
_MARKER = f"share/ament_index/resource_index/packages/{PACKAGE}"


def join_ament_path() -> None:
    """Under pip, the environment is the ament prefix, and no setup.bash has said so."""
    prefixes = [path for path in os.environ.get("AMENT_PREFIX_PATH", "").split(":") if path]
    if Path(sys.prefix, _MARKER).exists() and sys.prefix not in prefixes:
        os.environ["AMENT_PREFIX_PATH"] = ":".join([sys.prefix, *prefixes])


def prefix() -> Path:
    join_ament_path()
    try:
        return Path(get_package_prefix(PACKAGE))
    except (PackageNotFoundError, OSError):
        raise CourtsideError(
            "the courtside package is not on AMENT_PREFIX_PATH; source your workspace's "
            "install/setup.bash, or use ./run"
        ) from None


def shared_file(name: str) -> Path:
    return prefix() / "share" / PACKAGE / name


def package_version() -> str:
    return ElementTree.parse(shared_file("package.xml")).findtext("version", "")
