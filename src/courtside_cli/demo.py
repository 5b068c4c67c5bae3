"""`courtside demo`: the ordinary graph, watched by a spectator who reports and takes pictures."""

import time
from collections.abc import Callable
from pathlib import Path

from rclpy.executors import SingleThreadedExecutor

from courtside_cli.spectator import Spectator
from courtside_cli.supervisor import Supervisor
from courtside_core.errors import CourtsideError
from courtside_core.names import PLAYERS
from courtside_ros.arguments import has_display, new_recording_folder, resolve
from courtside_ros.graph import prepare

_LONGEST_START_S = 180.0
_LONGEST_EXPOSURE_S = 15.0


def run_demo(
    activity: str, headless: bool, seconds: float | None, seed: int, out: Path | None
) -> int:
    out = (out or new_recording_folder()).expanduser().absolute()
    pictures = {player: out / f"player{player}.png" for player in PLAYERS}
    with_window = has_display() and not headless
    rig = "desktop" if with_window else "demo"
    launch = resolve(activity, {"rig": rig, "seed": seed, "record": out / "bag"})
    graph = prepare(launch)
    for picture in filter(Path.exists, pictures.values()):
        raise CourtsideError(f"{picture} exists already, and a demo never overwrites")

    with Supervisor(graph, log_level="warn") as supervisor:
        print("Starting the nodes. The first start also compiles, which takes longer.", flush=True)
        from_the_partner = launch.game.draws_actors
        spectator = supervisor.join(lambda: Spectator(pictures, from_the_partner=from_the_partner))
        executor = SingleThreadedExecutor()
        executor.add_node(spectator)

        def watch(limit_s: float | None, until: Callable[[], bool]) -> bool:
            """False if the time ran out."""
            began_s = time.monotonic()
            while not (until() or supervisor.stopping.is_set()):
                if limit_s is not None and time.monotonic() - began_s >= limit_s:
                    return False
                executor.spin_once(timeout_sec=0.1)
                supervisor.tend()
            return True

        if not watch(_LONGEST_START_S, lambda: spectator.match.phase != "waiting"):
            raise CourtsideError(f"play did not begin within {_LONGEST_START_S:.0f} s")
        print("Play has begun.", flush=True)
        watch(seconds, lambda: spectator.match.phase == "over" and not with_window)
        spectator.take_remaining_pictures()
        watch(_LONGEST_EXPOSURE_S, lambda: all(map(Path.exists, pictures.values())))

    for kind, path in (("Bag", out / "bag"), *(("Picture", path) for path in pictures.values())):
        if path.exists():
            print(f"{kind}: {path}")
    return int(supervisor.failed)
