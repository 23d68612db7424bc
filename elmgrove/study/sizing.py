"""Choose windows that fit a file, and check them as the stages will."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from elmgrove.errors import InputError
from elmgrove.market.filters import WARM_UP
from elmgrove.market.table import labelled_table
from elmgrove.market.windows import MIN_WINDOW, Windows, holdout_folds, known_rows

Split = dict[str, Any]  # the windows' lengths and the holdout


def shrunk(split: Mapping[str, Any], bars: int) -> Split:
    """Every length in bars, cut by one factor until all fit. A holdout share stays as it is."""
    lengths = {name: size for name, size in split.items() if size >= 1}
    room = bars - WARM_UP - (0 if "holdout" in lengths else round(split["holdout"] * bars))
    wanted = sum(lengths.values())
    return {**split, **{name: size * min(room, wanted) // wanted for name, size in lengths.items()}}


def fitting_split(quotes: pd.DataFrame, settings: Mapping[str, Any]) -> Split:
    split, zigzag = shrunk(settings["split"], len(quotes)), settings["zigzag"]
    windows = Windows(*(split[name] for name in Windows._fields))
    if min(windows) < MIN_WINDOW:
        raise InputError(
            f"{len(quotes):,} bars are too few for a study: {WARM_UP} warm the filters up, and the "
            f"rest cannot give each window {MIN_WINDOW}. Export a longer history or shorter bars; "
            "2,500 bars are enough."
        )
    try:
        table, _ = labelled_table(
            quotes, windows, split["holdout"], zigzag["change"], zigzag["unit"]
        )
        holdout_folds(table, settings["walk_forward"]["folds"])
        known_rows(table, windows, len(quotes))  # what the saved model is fitted on
    except InputError as error:
        mend = (
            f"A step of {zigzag['change']} in price suits only some instruments: leave out --preset"
            if zigzag["unit"] == "price"
            else "Export a longer history or other bars"
        )
        raise InputError(
            f"These {len(quotes):,} bars give too few ZigZag legs for a study. {error}\n"
            f"{mend}. To choose the settings yourself, run init without --quotes, "
            "then set quotes.path, split and zigzag in params.yaml."
        ) from None
    return split
