"""The three views of a bar. Price differences are in ZigZag steps, so no price scale remains."""

from collections.abc import Iterable

import numpy as np

from elmgrove.market.bars import Bars, Step
from elmgrove.market.filters import WARM_UP, smooth
from elmgrove.market.zigzag import ZigZag, settled_from

Columns = dict[str, np.ndarray]

VIEW_COLUMNS = {
    "filters": (
        *("ftlm", "stlm", "rbci", "pcci", "fars"),
        *("v_fatl", "v_satl", "v_rftl", "v_rstl", "v_ftlm", "v_stlm", "v_rbci", "v_pcci"),
    ),
    "candles": ("CO", "HO", "LO", "HL", "dC", "dH", "dL"),
    "swing": (
        *("swing_score", "swing_direction", "swing_age", "swing_leg", "swing_fresh"),
        *("swing_range", "swing_reach"),
    ),
}
RANGE_BARS = 14


def columns_of(views: Iterable[str]) -> list[str]:
    return [column for view in views for column in VIEW_COLUMNS[view]]


def describe(levels: Bars, zigzag: ZigZag, change: float) -> Columns:
    """Every view's columns at every bar. They are complete from bar `WARM_UP` on."""
    differences = _filters(levels.close) | _candles(levels)
    scaled = {name: values / change for name, values in differences.items()}
    return scaled | _swing(levels, zigzag, change)


def first_settled(bars: Bars, step: Step, follows_zigzag: bool) -> int:
    """The first bar whose features would be the same with any longer history."""
    if not follows_zigzag:
        return WARM_UP
    return max(WARM_UP, settled_from(step.levels(bars), step.change))


def history_start(bars: Bars, step: Step, follows_zigzag: bool, bar: int) -> int:
    """A recent bar from which features come out, from `bar` on, as they do from the first."""
    length = WARM_UP
    while length < bar:
        if first_settled(bars.between(bar - length, bar + 1), step, follows_zigzag) <= length:
            return bar - length
        length *= 2
    return 0


def _change(values: np.ndarray) -> np.ndarray:
    return np.concatenate([[np.nan], values[1:] - values[:-1]])


def _filters(close: np.ndarray) -> Columns:
    fatl, rftl, satl, rstl = (smooth(close, name) for name in ("fatl", "rftl", "satl", "rstl"))
    gaps = {"ftlm": fatl - rftl, "stlm": satl - rstl, "rbci": fatl - satl, "pcci": close - fatl}
    return {
        **gaps,
        "fars": fatl - rstl,
        "v_fatl": _change(fatl),
        "v_satl": _change(satl),
        "v_rftl": _change(rftl),
        "v_rstl": 10 * _change(rstl),
        **{f"v_{name}": _change(gap) for name, gap in gaps.items()},
    }


def _candles(bars: Bars) -> Columns:
    return {
        "CO": bars.close - bars.open,
        "HO": bars.high - bars.open,
        "LO": bars.low - bars.open,
        "HL": bars.high - bars.low,
        "dC": _change(bars.close),
        "dH": _change(bars.high),
        "dL": _change(bars.low),
    }


def _swing(bars: Bars, zigzag: ZigZag, change: float) -> Columns:
    direction = zigzag.direction.astype(float)
    age = np.arange(len(direction)) - zigzag.candidate_bar
    retreat = direction * (zigzag.candidate - bars.close) / change
    ranges = (bars.high - bars.low) / change
    mean_range = np.convolve(ranges, np.full(RANGE_BARS, 1 / RANGE_BARS))[: len(ranges)]
    return {
        # A driftless price regains the candidate before it reverses with chance 1 - retreat.
        "swing_score": direction * (1 - 2 * retreat),
        "swing_direction": direction,
        "swing_age": direction * np.log1p(age),
        "swing_leg": (zigzag.candidate - zigzag.pivot) / change,
        "swing_fresh": direction * (age == 0),
        "swing_range": mean_range,
        # Wide bars overshoot both the candidate and the reversal, which the score ignores.
        "swing_reach": direction * mean_range,
    }
