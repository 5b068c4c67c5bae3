"""`courtside study` and its commands. Each imports what it needs, so that --help is quick."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from courtside_core.errors import CourtsideError


class _RunByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        names_a_command = args and args[0] in (*self.commands, "--help")
        return super().parse_args(ctx, args if names_a_command else ["run", *args])


app = typer.Typer(
    cls=_RunByDefault,
    help="Run a user study from the browser, and analyse it. With no command, this is `run`.",
    rich_markup_mode=None,
)
_Protocol = Annotated[
    str,
    typer.Option(metavar="NAME|FILE", help="The protocol [default: thesis].", show_default=False),
]


@app.command()
def run(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FOLDER] [NAME:=VALUE]...",
            help="Where the data go [default: study], and any launch arguments.",
        ),
    ] = None,
    protocol: _Protocol = "",
) -> None:
    """Start the graph with a study on its console. A folder that has one goes on with it."""
    from courtside_cli.supervisor import parse_arguments, run_graph
    from courtside_ros.arguments import described, resolve
    from courtside_study.records import Records

    words = words or []
    folder = words.pop(0) if words and ":=" not in words[0] else "study"
    given = {"study": folder, "protocol": protocol} | parse_arguments(words)
    records = Records.chosen(Path(given["study"]).expanduser(), given["protocol"])
    activity = records.protocol.activity
    idle = {"mode": "free"} if "mode" in described(activity) else {}
    raise typer.Exit(run_graph(resolve(activity, idle | given)))


@app.command()
def report(
    data: Annotated[
        Path, typer.Argument(help="A study's folder, or a CSV or xlsx with a row for each person.")
    ] = Path("study"),
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="[default: FOLDER/report.html, or SHEET.report.html]"),
    ] = None,
    protocol: _Protocol = "",
    drop: Annotated[
        list[str] | None,
        typer.Option(metavar="ITEM", help="Leave an item, such as presence_emotion, unscored."),
    ] = None,
    pilots: Annotated[bool, typer.Option("--pilots", help="Include the pilot runs.")] = False,
) -> None:
    """Write the analysis as one HTML page."""
    from courtside_core.documents import as_key
    from courtside_study.protocol import load_protocol
    from courtside_study.records import REPORT
    from courtside_study.report.dataset import from_folder, from_sheet
    from courtside_study.report.whole import make_report

    if out and out.suffix.lower() not in (".html", ".htm"):
        raise CourtsideError(f"--out should end in .html (got '{out}')")
    if data.is_dir() and protocol:
        raise CourtsideError("a study's folder keeps its own protocol; --protocol is for a sheet")
    if data.is_dir():
        dataset, out = from_folder(data, pilots=pilots), out or data / REPORT
    else:
        dataset = from_sheet(data, load_protocol(protocol or "thesis"), pilots=pilots)
        out = out or data.with_suffix(f".{REPORT}")
    make_report(dataset, [as_key(item) for item in drop or []]).save(out)
    for note in dataset.notes:
        typer.echo(note, err=True)
    typer.echo(f"Report: {out}")


@app.command()
def sample(
    protocol: _Protocol = "",
    people: Annotated[int, typer.Option(min=1, max=10_000)] = 27,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Print synthetic data as CSV, with the columns that `report` reads."""
    from courtside_study.protocol import load_protocol
    from courtside_study.sample import synthetic_rows
    from courtside_study.tables import write_rows

    rows = synthetic_rows(load_protocol(protocol or "thesis"), people, seed)
    write_rows(sys.stdout, [rows[0], *(row.values() for row in rows)])


@app.command("protocol")
def print_protocol() -> None:
    """Print the shipped protocol, as a start for your own."""
    from courtside_study.protocol import SHIPPED

    sys.stdout.write(SHIPPED["thesis"].read_text("utf-8"))
