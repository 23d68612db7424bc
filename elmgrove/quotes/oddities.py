"""Notice prices that are well formed but that nobody traded at."""

import numpy as np

SPLIT_RATIOS = np.array([1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 100, 1000])
SPLIT_TOLERANCE = 0.06  # the market also moves overnight
MAX_SPLITS_LISTED = 10


def suspected_splits(times: np.ndarray, prices: np.ndarray) -> list[str]:
    """Gaps that are near a whole ratio and far beyond the usual move of a bar."""
    open_, high, low, close = prices
    gaps = np.abs(np.log(open_[1:] / close[:-1]))
    jumps = np.flatnonzero(gaps > np.log(SPLIT_RATIOS[0]) - SPLIT_TOLERANCE)
    if not len(jumps):
        return []
    usual_move = np.median(np.log(high / low)) + np.median(gaps)
    misses = np.abs(gaps[jumps, None] - np.log(SPLIT_RATIOS)).min(axis=1)
    splits = jumps[(misses < SPLIT_TOLERANCE) & (gaps[jumps] > 5 * usual_move)]
    return [
        f"{np.datetime_as_string(times[bar + 1], 'm').replace('T', ' ')} "
        f"(from {close[bar]:g} to {open_[bar + 1]:g})"
        for bar in splits[:MAX_SPLITS_LISTED]
    ]


def is_heikin_ashi(prices: np.ndarray) -> bool:
    """Whether each open is the middle of the body before it, give or take rounding."""
    open_, _, _, close = prices
    bodies = np.abs(close - open_)[:-1]
    if (bodies > 0).sum() < 8:
        return False
    # Only a body of several ticks has a middle that differs from its close.
    telling = bodies >= np.median(bodies[bodies > 0])
    misses = np.abs(open_[1:] - (open_[:-1] + close[:-1]) / 2)
    return bool(np.mean(misses[telling] <= 0.26 * bodies[telling]) > 0.9)
