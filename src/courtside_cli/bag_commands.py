"""The commands that take a bag."""

from pathlib import Path
from typing import Annotated, Literal

import typer

app = typer.Typer()

_Bag = Annotated[Path, typer.Argument(help="A bag's folder, or an MCAP file.")]
_Stroke = Annotated[int, typer.Argument(min=1, help="Its number, from export or analyze.")]
_Mirror = Annotated[bool, typer.Option("--mirror", help="Left for right, for the other hand.")]


@app.command()
def replay(
    bag: _Bag,
    view: Annotated[
        Literal["auto", "free", "player1", "player2"],
        typer.Option(help="A spectator's camera, or a player's eyes."),
    ] = "auto",
    speed: Annotated[float, typer.Option(min=0.01, max=20)] = 1.0,
    start: Annotated[float, typer.Option(min=0, metavar="SECONDS", help="Into the bag.")] = 0.0,
    loop: Annotated[bool, typer.Option("--loop", help="Go back to the start at the end.")] = False,
    rig: Annotated[str, typer.Option(help="Use this rig's screens and sound.")] = "",
    headless: Annotated[bool, typer.Option("--headless", help="No window and no sound.")] = False,
    wav: Annotated[str, typer.Option(metavar="DIR", help="Write what each player heard.")] = "",
    video: Annotated[str, typer.Option(metavar="FILE", help="Film the spectator's view.")] = "",
) -> None:
    """Watch a recorded game."""
    from courtside_cli.player import run_replay

    given = {"view": view, "rig": rig, "headless": headless, "wav": wav, "video": video}
    raise typer.Exit(run_replay(bag, start, speed, loop, given))


@app.command()
def resimulate(
    bag: _Bag,
    check: Annotated[bool, typer.Option("--check", help="Exit 1 if a contact differs.")] = False,
    changes: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Such as table.restitution=0.9."),
    ] = None,
    rig: Annotated[str, typer.Option(help="Take the coefficients and air from this rig.")] = "",
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Export the new game.")] = None,
) -> None:
    """Run physics and rules again from a bag's poses and journal."""
    from courtside_cli.resimulate import run_resimulation

    raise typer.Exit(run_resimulation(bag, check, changes or [], rig, out))


@app.command()
def export(
    bag: _Bag,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="[default: BAG_csv]")] = None,
) -> None:
    """Write a bag's strokes, contacts and tracks as CSV."""
    from courtside_cli.reports import write_tables
    from courtside_ros.recording import Recording

    recording = Recording(bag)
    write_tables(recording, recording.game, recording.passages(), out)


@app.command()
def analyze(
    bag: _Bag,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="[default: BAG.html]")] = None,
) -> None:
    """Write one page of placement, speed, spin, racquet paths and reaction times."""
    from courtside_cli.reports import write_analysis

    write_analysis(bag, out)


@app.command()
def recover(bag: _Bag) -> None:
    """Copy what is whole of a cut-off MCAP bag into BAG_recovered."""
    from courtside_cli.reports import write_recovered

    write_recovered(bag)


@app.command()
def coach(
    bag: _Bag,
    stroke: _Stroke,
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME:=VALUE]...", help="As for launch.")
    ] = None,
    player: Annotated[int, typer.Option(min=1, max=2, help="The pupil's seat.")] = 1,
    mirror: _Mirror = False,
    interval: Annotated[float, typer.Option(min=2, max=600, metavar="SECONDS")] = 4.0,
    count: Annotated[int | None, typer.Option(min=1, help="Stop after this many balls.")] = None,
) -> None:
    """Send a recorded stroke's ball again and again, show its swing, and mark each return."""
    from courtside_cli.coach import run_coach

    raise typer.Exit(run_coach(bag, stroke, mirror, arguments or [], player, interval, count))


@app.command()
def score(
    bag: _Bag,
    expert_bag: _Bag,
    stroke: _Stroke,
    player: Annotated[int, typer.Option(min=1, max=2, help="Whose strokes to mark.")] = 1,
    mirror: _Mirror = False,
) -> None:
    """Mark each stroke in a bag against an expert's, as CSV."""
    from courtside_cli.lessons import print_marks

    print_marks(bag, player, expert_bag, stroke, mirror)


@app.command()
def shots(
    bag: _Bag,
    strokes: Annotated[list[int], typer.Argument(min=1, help="From export or analyze.")],
    mirror: _Mirror = False,
) -> None:
    """Print the shots that these strokes played, as a rig's settings for the ball machine."""
    from courtside_cli.lessons import print_shots

    print_shots(bag, strokes, mirror)
