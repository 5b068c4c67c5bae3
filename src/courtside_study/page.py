"""One self-contained HTML page of text, tables and figures. Whatever it is given stays text."""

import base64
import io
import math
from collections.abc import Iterable, Sequence
from html import escape
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING

from courtside_core.errors import CourtsideError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff;
  max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #d5dae1 }
nav a { margin-right: 1rem; color: #1b5fa8; display: inline-block }
p, td { overflow-wrap: break-word; white-space: pre-line }
.notice { background: #fff4d6; border-left: 4px solid #d99a00; padding: .6rem 1rem }
figure { margin: 1.5rem 0; overflow-x: auto }
figcaption { color: #4d5868; margin: .3rem 0 }
img { max-width: 100% }
table { border-collapse: collapse; font-size: .92rem }
th, td { padding: .2rem .7rem; text-align: left; vertical-align: top }
thead { border-bottom: 2px solid #1c2430 }
tbody tr:nth-child(even) { background: #f3f5f8 }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }
"""


class Number(str):
    """A number that is already written out, such as '< .001'. It lines up with the others."""


class Page:
    def __init__(self, title: str) -> None:
        self._title = escape(title)
        self._sections: list[str] = []
        self._parts: list[str] = []

    def section(self, title: str) -> None:
        """A heading, which is listed at the top."""
        self._sections.append(escape(title))
        self._parts.append(f'<h2 id="s{len(self._sections)}">{escape(title)}</h2>')

    def heading(self, title: str) -> None:
        self._parts.append(f"<h3>{escape(title)}</h3>")

    def text(self, paragraph: str) -> None:
        self._parts.append(f"<p>{escape(paragraph)}</p>")

    def notice(self, paragraph: str) -> None:
        self._parts.append(f'<p class="notice">{escape(paragraph)}</p>')

    def table(
        self,
        titles: Sequence[str],
        rows: Iterable[Sequence[object]],
        caption: str = "",
        *,
        decimals: int = 2,
    ) -> None:
        """None and NaN show as a dash."""
        cells = [[_written(value, decimals) for value in row] for row in rows]
        kinds = [
            ' class="number"' * all(isinstance(row[column], Number) for row in cells)
            for column in range(len(titles))
        ]

        def line(tag: str, row: Sequence[str]) -> str:
            pairs = zip(kinds, row, strict=True)
            return f"<tr>{''.join(f'<{tag}{k}>{escape(c)}</{tag}>' for k, c in pairs)}</tr>\n"

        body = "".join(line("td", row) for row in cells)
        self._parts.append(
            f"<figure><figcaption>{escape(caption)}</figcaption>"
            f"<table><thead>{line('th', titles)}</thead><tbody>{body}</tbody></table></figure>"
        )

    def figure(self, figure: "Figure", caption: str) -> None:
        """Kept as SVG, in which an artist with `rasterized=True` becomes pixels."""
        from matplotlib.text import Text

        for label in figure.findobj(Text):
            label.set_parse_math(False)  # or a label with two dollar signs would be a formula
        picture = io.BytesIO()
        figure.savefig(picture, format="svg", dpi=150, metadata={"Date": None})
        source = f"data:image/svg+xml;base64,{base64.b64encode(picture.getvalue()).decode()}"
        self._parts.append(
            f'<figure><img alt="{escape(caption)}" src="{source}">'
            f"<figcaption>{escape(caption)}</figcaption></figure>"
        )

    def html(self) -> str:
        links = "".join(f'<a href="#s{n}">{name}</a>' for n, name in enumerate(self._sections, 1))
        head = (
            f'<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            f"<title>{self._title}</title><style>{_STYLE}</style>"
        )
        body = "\n".join([f"<h1>{self._title}</h1>", f"<nav>{links}</nav>", *self._parts])
        return f'<!doctype html>\n<html lang="en"><head>{head}</head><body>{body}</body></html>\n'

    def save(self, path: Path) -> None:
        """Replaces any file at `path`."""
        try:
            path.write_text(self.html(), "utf-8")
        except OSError as error:
            raise CourtsideError(f"cannot write {path}: {error.strerror}") from None


def _written(value: object, decimals: int) -> str:
    if value is None or (isinstance(value, Real) and math.isnan(value)):
        return Number("\u2013")
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return Number(value)
    if isinstance(value, Real):
        return Number(f"{round(float(value), decimals) + 0.0:.{decimals}f}".replace("-", "\u2212"))
    return value if isinstance(value, Number) else str(value)
