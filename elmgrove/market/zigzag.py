"""The ZigZag as known at each bar's close, and the labels that its final pivots give."""

from typing import NamedTuple

import numpy as np

from elmgrove.market.bars import Bars


class ZigZag(NamedTuple):
    """The state after each bar. Nothing in it has seen a later bar."""

    direction: np.ndarray  # 1 up, -1 down, 0 before the first move
    candidate: np.ndarray  # the extreme that becomes a pivot if the price reverses
    candidate_bar: np.ndarray
    pivot: np.ndarray  # the price at which the current leg began
    pivot_bar: np.ndarray


def _advance(
    direction: int, candidate: float, high: float, low: float, change: float
) -> tuple[int, bool, bool]:
    """One bar's effect: the leg that it is judged in, whether it extends and reverses that leg."""
    rose, fell = high >= candidate + change, low <= candidate - change
    direction = direction or (1 if rose else -1 if fell else 0)
    if direction > 0:
        return 1, high >= candidate, fell
    if direction < 0:
        return -1, low <= candidate, rose
    return 0, False, False


def trace(bars: Bars, change: float) -> ZigZag:
    """Follow the ZigZag through at least two bars."""
    highs, lows = bars.high.tolist(), bars.low.tolist()
    direction = 0
    pivot, pivot_bar = (highs[0] + lows[0]) / 2, 0
    candidate, candidate_bar = (highs[1] + lows[1]) / 2, 1
    # Only the bars that change the state are recorded; the others repeat the one before.
    changes = [(0, 0, pivot, 0, pivot, 0), (1, 0, candidate, 1, pivot, 0)]
    for bar in range(1, len(highs)):
        high, low = highs[bar], lows[bar]
        direction, extends, reverses = _advance(direction, candidate, high, low, change)
        if extends:
            candidate, candidate_bar = high if direction > 0 else low, bar
        if reverses:
            pivot, pivot_bar, direction = candidate, candidate_bar, -direction
            candidate, candidate_bar = high if direction > 0 else low, bar
        if extends or reverses:
            changes.append((bar, direction, candidate, candidate_bar, pivot, pivot_bar))
    changed_at, *state = map(np.array, zip(*changes, strict=True))
    latest = np.searchsorted(changed_at, np.arange(len(highs)), side="right") - 1
    return ZigZag(*(column[latest] for column in state))


def labels(zigzag: ZigZag) -> tuple[np.ndarray, np.ndarray]:
    """Each bar's label (1 rising, 0 falling) and the bar at which it became known, or NaN."""
    # A pivot is final once the candidate has left its bar: until then that bar can hold a second
    # pivot, whose price would stand. One that is replaced at once was left by the next pivot.
    left = zigzag.candidate_bar > zigzag.pivot_bar
    replaced = np.diff(zigzag.pivot_bar, append=zigzag.pivot_bar[-1]) > 0
    seen = np.flatnonzero(left | replaced)
    pivot_bars, first = np.unique(zigzag.pivot_bar[seen], return_index=True)
    prices = zigzag.pivot[seen[first]]
    final_at = seen[first] + ~left[seen[first]]

    label, known_at = np.full((2, len(left)), np.nan)
    moves, lengths = np.diff(prices), np.diff(pivot_bars)
    label[: lengths.sum()] = np.repeat(np.where(moves == 0, np.nan, moves > 0), lengths)
    known_at[: lengths.sum()] = np.repeat(np.where(moves == 0, np.nan, final_at[1:]), lengths)
    return label, known_at


def settled_from(bars: Bars, change: float) -> int:
    """The first bar whose state is the same whatever came before `bars`; their count if none."""
    highs, lows = bars.high, bars.low
    span = np.maximum.accumulate(highs[1:]) - np.minimum.accumulate(lows[1:])
    # Once the bars span two steps, no candidate from before them can have survived.
    crossed = 1 + int(np.searchsorted(span, 2 * change, side="right"))
    # Until then any bar's high or low may be the candidate. Follow every such history.
    histories: set[tuple[int, float, int, float | None]] = set()
    for bar in range(len(highs)):
        high, low = float(highs[bar]), float(lows[bar])
        followed: set[tuple[int, float, int, float | None]] = set()
        for direction, candidate, candidate_bar, pivot in histories:
            _, extends, reverses = _advance(direction, candidate, high, low, change)
            if extends:
                candidate, candidate_bar = high if direction > 0 else low, bar
            if reverses:
                followed.add((-direction, low if direction > 0 else high, bar, candidate))
            else:
                followed.add((direction, candidate, candidate_bar, pivot))
        histories = followed
        if bar <= crossed:
            histories |= {(1, high, bar, None), (-1, low, bar, None)}
        elif len(histories) == 1 and next(iter(histories))[3] is not None:
            return bar
    return len(highs)
