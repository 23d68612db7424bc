"""Put bars in time order, and check that they behave as bars."""

import numpy as np

from elmgrove.quotes.cells import Cells, first
from elmgrove.quotes.mends import GIVE_TIME_FORMAT, MEND_LINE, NAME_COLUMNS
from elmgrove.quotes.price_columns import opening_gaps

FEW_BARS = 3  # tolerated in a file of any length
MAX_REPEATED_SHARE = 0.05
MAX_INCONSISTENT_SHARE = 0.2  # settlement prices and some free feeds stray often
MAX_STRAY = 0.25  # of the price
ROUNDING = 1e-12
CLOCK_CHANGE_SECONDS = 3600


def rows_in_time_order(times: np.ndarray, prices: np.ndarray, cells: Cells) -> np.ndarray:
    """One row per time. Of two, the later in the file's own direction of time stays."""
    steps = np.diff(times) / np.timedelta64(1, "s")
    rows = np.arange(len(times))
    if (steps > 0).all():
        return rows
    if (steps < 0).sum() > (steps > 0).sum():
        rows, steps = rows[::-1], -steps
    rows = rows[np.argsort(times[rows], kind="stable")]
    is_repeated = times[rows[:-1]] == times[rows[1:]]
    dropped, later = rows[:-1][is_repeated], rows[1:][is_repeated]
    # Exact copies, as from overlapping downloads, lose nothing however many they are.
    differs = (prices[:, dropped] != prices[:, later]).any(axis=0)
    if differs.sum() > max(FEW_BARS, MAX_REPEATED_SHARE * len(times)):
        one, other = sorted([dropped[first(differs)], later[first(differs)]])
        raise cells.refusal(
            other,
            f"the time of {cells.place(one)} is repeated with other prices, as are "
            f"{differs.sum():,} of {len(times):,} in all. The file holds several symbols, or its "
            f"times lack the clock. Export one symbol with full times, or {NAME_COLUMNS}, or "
            f"{GIVE_TIME_FORMAT}.",
        )
    rows = rows[np.append(~is_repeated, True)]
    if (leaps := steps < -CLOCK_CHANGE_SECONDS).any():
        _refuse_false_times(times, prices, rows, cells, first(leaps))
    return rows


def _refuse_false_times(
    times: np.ndarray, prices: np.ndarray, rows: np.ndarray, cells: Cells, leap: int
) -> None:
    """Sorting joins up bars that were out of order. If it tears them apart, the times are wrong."""
    open_, high, low, close = np.log(prices)
    ascending, descending, once_sorted = (
        np.square(open_[order][1:] - close[order][:-1]).sum()
        for order in (slice(None), slice(None, None, -1), rows)
    )
    if once_sorted > 2 * min(ascending, descending) + (5 * np.median(high - low)) ** 2:
        before, after = np.datetime_as_string(times[leap : leap + 2], "m")
        raise cells.refusal(
            leap + 1,
            f"the time leaps from {before} to {after}, against the order of the file, while the "
            "prices run on. Some times are wrong, as when a spreadsheet swaps day and month. "
            f"Use the original export, or {NAME_COLUMNS}.",
        )


def count_inconsistent(prices: np.ndarray, rows: np.ndarray, cells: Cells) -> int:
    """Count bars with a price outside their range; refuse more than a few slight ones."""
    open_, high, low, close = prices
    stray = np.maximum(np.maximum(open_, close) / high, low / np.minimum(open_, close)) - 1
    is_inconsistent = (stray > ROUNDING) | (high < low)
    count = int(is_inconsistent.sum())
    if not count:
        return 0
    is_many = count > max(FEW_BARS, MAX_INCONSISTENT_SHARE * len(rows)) or count == len(rows)
    is_inverted = low - high > (0 if is_many else 0.1 * np.median(np.abs(high - low)))
    if is_inverted.any():
        faulty, cause = is_inverted, "the high is under the low"
    elif is_many:
        faulty, cause = is_inconsistent, "the open or close is outside the low-to-high range"
    elif (stray > MAX_STRAY).any():
        faulty, cause = stray > MAX_STRAY, "the open or close is far outside the low-to-high range"
    else:
        return count
    bar = np.flatnonzero(faulty)[np.argmin(rows[faulty])]
    mend = f"The header may be wrong: correct it, or {NAME_COLUMNS}." if is_many else MEND_LINE
    raise cells.refusal(
        rows[bar],
        f"{cause} (open {open_[bar]}, high {high[bar]}, low {low[bar]}, close {close[bar]}) "
        f"in {faulty.sum():,} of {len(rows):,} bars. {mend}",
    )


def refuse_swapped_ends(prices: np.ndarray, cells: Cells) -> None:
    """A header that swaps open and close leaves every bar consistent, and shows the future."""
    gap, swapped = opening_gaps(np.log(prices[0]), np.log(prices[3]))
    if prices.shape[1] >= 30 and swapped < 0.25 * gap:
        raise cells.refusal(
            0,
            "the open and close seem swapped: each close, not each open, continues from the bar "
            f"before. Correct the header, or {NAME_COLUMNS}.",
        )
