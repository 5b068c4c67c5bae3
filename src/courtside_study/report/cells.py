"""How the report writes names and test results."""

import math
from collections.abc import Mapping

from courtside_core.pose import Floats
from courtside_study.page import Number, Page
from courtside_study.report.statistics import holm, paired

BARS = "Bars are means, and lines their 95% confidence intervals."


def plain(name: str) -> str:
    return name.replace("_", " ").capitalize()


def p_value(p: float) -> object:
    return p if math.isnan(p) else Number("< .001" if p < 0.001 else f"{p:.3f}".lstrip("0"))


def paired_table(page: Page, pairs: Mapping[str, tuple[Floats, Floats]], caption: str) -> None:
    tests = [paired(*pair) for pair in pairs.values()]
    rows = [
        (
            *(name, test.n, test.difference, test.t, p_value(test.t_p), p_value(t_holm), test.d_z),
            *(test.v, p_value(test.v_p), p_value(v_holm), test.rank_biserial),
        )
        for name, test, t_holm, v_holm in zip(
            pairs, tests, holm([t.t_p for t in tests]), holm([t.v_p for t in tests]), strict=True
        )
    ]
    titles = ["", "n", "Difference", "t", "p", "Holm p", "d", "V", "p", "Holm p", "r"]
    method = (
        "Paired t (n \u2212 1 degrees of freedom) with Cohen's d for differences; "
        "Wilcoxon's V with the rank-biserial r."
    )
    page.table(titles, rows, f"{caption} {method}")
