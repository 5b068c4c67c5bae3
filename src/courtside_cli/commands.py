"""The command line. Each command imports what it needs, so that --help is quick."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from courtside_cli import bag_commands, study

app = typer.Typer(
    help="Life-size, head-tracked, stereo virtual sport on ROS 2.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(study.app, name="study")


@app.command()
def demo(
    activity: Annotated[str, typer.Argument(help="What to play.")] = "table_tennis",
    headless: Annotated[bool, typer.Option("--headless", help="Let two bots play.")] = False,
    seconds: Annotated[
        float | None, typer.Option(min=0, max=1e6, help="Stop after this much play.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Fixes the bots' choices.")] = 0,
    out: Annotated[
        Path | None, typer.Option(help="Where bag/ and the pictures go [default: recordings/DATE].")
    ] = None,
) -> None:
    """Play with no hardware: you against a bot, or two bots where there is no display."""
    from courtside_cli.demo import run_demo

    raise typer.Exit(run_demo(activity, headless, seconds, seed, out))


@app.command()
def launch(
    activity: Annotated[str, typer.Argument(help="What to play, such as table_tennis.")],
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME:=VALUE]...", help="As for ros2 launch.")
    ] = None,
    show_args: Annotated[
        bool, typer.Option("--show-args", "-s", help="List the arguments and stop.")
    ] = False,
) -> None:
    """Start the same graph as `ros2 launch courtside ACTIVITY.launch.py`."""
    from courtside_cli.supervisor import parse_arguments, run_graph
    from courtside_ros.arguments import described, resolve

    activity = activity.removesuffix(".launch.py")
    if not show_args:
        raise typer.Exit(run_graph(resolve(activity, parse_arguments(arguments or []))))
    for name, description in described(activity).items():
        typer.echo(f"{name + ':=':16}{description}")


_RigOption = Annotated[str, typer.Option(help="The rig file.", show_default=False)]


@app.command()
def doctor(
    rig: _RigOption,
    seconds: Annotated[float, typer.Option(min=1, max=60, help="How long to watch.")] = 3.0,
) -> None:
    """Check each of a rig's devices, and say how to fix what is wrong."""
    from courtside_cli.doctor import run_doctor

    raise typer.Exit(run_doctor(rig, seconds))


@app.command()
def calibrate(
    what: Annotated[
        Literal["blade", "station", "screen", "head", "robot", "camera", "cameras"],
        typer.Argument(help="What to measure; go through them in this order."),
    ],
    rig: _RigOption,
    player: Annotated[int, typer.Option(min=1, max=2)] = 1,
    screen: Annotated[str | None, typer.Option(help="Its name [default: the first].")] = None,
    probe: Annotated[
        Literal["racquet", "head", "hand"], typer.Option(help="The sensor to touch things with.")
    ] = "racquet",
    tip_m: Annotated[
        float, typer.Option(min=0.01, max=1, help="From the blade's centre to its tip.")
    ] = 0.078,
) -> None:
    """Measure part of a rig with the tracked racquet, and write it into the file."""
    from courtside_cli.calibrate import calibrate_cameras, run_calibration

    if what == "cameras":
        calibrate_cameras(rig, player)
    else:
        run_calibration(what, rig, player, screen, probe, tip_m)


@app.command()
def marker(
    file: Annotated[Path, typer.Argument(help="A new PDF file.")],
    id: Annotated[int, typer.Option(min=0, max=49)] = 0,
    size_m: Annotated[float, typer.Option(min=0.02, max=2, help="Of the black square.")] = 0.15,
) -> None:
    """Make an ArUco marker to print, by which a camera finds where it is."""
    from courtside_cli.marker import write_marker

    write_marker(file, id, size_m)


_Sport = Annotated[str, typer.Option(metavar="NAME", help="Whose ball and court.")]
_OpenTable = Annotated[
    bool, typer.Option("--open-table", help="Make the table an endless plane with no net.")
]
_AirRig = Annotated[str, typer.Option(help="Take the coefficients and air from this rig.")]


def _court(sport: str, open_table: bool, rig: str) -> Any:
    from courtside_sports.shots import load_court

    if not rig:
        return load_court(sport, open_table=open_table)
    from courtside_ros.arguments import find_rig

    return load_court(sport, open_table=open_table, rig=find_rig(rig))


@app.command()
def predict(
    file: Annotated[Path, typer.Argument(help="CSV of x y z vx vy vz wx wy wz, and perhaps t.")],
    sport: _Sport = "table_tennis",
    open_table: _OpenTable = False,
    rig: _AirRig = "",
) -> None:
    """Print where each shot lands, and where it is at its time t, as CSV."""
    from courtside_cli.predict import print_predictions

    print_predictions(_court(sport, open_table, rig), file)


@app.command()
def fit(
    file: Annotated[Path, typer.Argument(help="CSV of t x y z, and perhaps flight.")],
    sport: _Sport = "table_tennis",
    open_table: _OpenTable = False,
    rig: _AirRig = "",
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the residuals: a new PNG, SVG or PDF.")
    ] = None,
) -> None:
    """Print the start state and spin that explain each measured flight, as CSV."""
    from courtside_cli.fit import print_fits

    print_fits(_court(sport, open_table, rig), file, plot)


app.add_typer(bag_commands.app)


def main() -> None:
    app(prog_name="courtside")
