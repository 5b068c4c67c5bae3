"""The command line. Each command imports what it needs, so that --help is quick."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(
    help="Life-size, head-tracked, stereo virtual sport on ROS 2.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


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


def main() -> None:
    app(prog_name="courtside")
