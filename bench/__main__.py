"""Runs the benchmarks. To add one, add a module with a docstring and `run(data: Path) -> dict`."""

import argparse
import json
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

import yaml

from courtside_core.errors import REFUSED, CourtsideError

_FOLDER = Path(__file__).resolve().parent
DATA = _FOLDER.parents[1] / "shared" / "data"
NAMES = sorted(
    module.name.replace("_", "-")
    for module in pkgutil.iter_modules([str(_FOLDER)])
    if not (module.ispkg or module.name.startswith("_"))
)


def main() -> int:
    parser = argparse.ArgumentParser("./run bench", description="Measure Courtside against peers.")
    parser.add_argument("name", nargs="?", choices=NAMES, help="which one (default: all)")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--data", type=Path, default=DATA, metavar="DIR", help="the measured data")
    options = parser.parse_args()
    results, status = {}, 0
    for name in [options.name] if options.name else NAMES:
        module = import_module(f"bench.{name.replace('-', '_')}")
        try:
            results[name] = json.loads(json.dumps(module.run(options.data), default=_plain))
        except CourtsideError as error:
            print(f"bench {name}: {error}", file=sys.stderr)
            status = REFUSED
            continue
        if not options.json:
            print(f"# {name}: {module.__doc__.splitlines()[0]}")
            print(yaml.safe_dump(_rounded(results[name]), sort_keys=False), flush=True)
    if options.json and results:
        print(json.dumps(results[options.name] if options.name else results, indent=2))
    return status


def _plain(numpy_value):
    return numpy_value.tolist()


def _rounded(value):
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    return float(f"{value:.4g}") if isinstance(value, float) else value


if __name__ == "__main__":
    sys.exit(main())
