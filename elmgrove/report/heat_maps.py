"""Heat maps of macro F1, as tables: they stay sharp, searchable and readable on a phone."""

from collections.abc import Mapping

import pandas as pd

from elmgrove.report.blocks import Cell, Table
from elmgrove.report.wording import number


def shaded(scores: pd.DataFrame) -> pd.DataFrame:
    """With `heat`, up to 1 for the best row. By rank, since one poor row would flatten the rest."""
    return scores.assign(heat=scores["macro_f1"].round(3).rank(method="dense", pct=True))


def heat_map(
    title: str, scores: pd.DataFrame, down: str, across: str, facts: Mapping[str, Cell]
) -> Table:
    rows = [
        [heading, *(Cell(number(cell.macro_f1), heat=cell.heat) for cell in row.itertuples())]
        for heading, row in scores.groupby(down, sort=False)
    ]
    return Table(title, ["", *scores[across].unique()], rows, style="matrix", facts=facts)
