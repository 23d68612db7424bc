"""What signals would have earned. A signal at a bar's close is filled at the next bar's open."""

import numpy as np

from elmgrove.market.bars import Bars

BASIS_POINT = 1e-4


def fill_prices(bars: Bars) -> np.ndarray:
    """Where each bar's signal is filled. The last has no next open: all is closed at its close."""
    return np.append(bars.open[1:], bars.close[-1])


def timing_sums(signal: np.ndarray, fills: np.ndarray) -> np.ndarray:
    """What `timing_return` needs, as sums that add up over folds. The last fill only closes."""
    moves = np.diff(np.log(fills[: len(signal) + 1]))
    held = signal[: len(moves)]
    return np.array([(held * moves).sum(), held.sum(), moves.sum(), len(moves)])


def timing_return(sums: np.ndarray) -> np.ndarray:
    """The log return before costs, less what the average position earns from the drift alone.

    A model that is always long in a rising market therefore scores 0. The drift is the whole
    holdout's: a short fold's own mean move would count against any model that follows moves.
    """
    earned, positions, moved, bars = sums
    return earned - positions * moved / bars


def equity_curve(signal: np.ndarray, fills: np.ndarray, cost_bps: float) -> np.ndarray:
    """Equity, from 1, after each bar's fill. A trade stakes all of it; each side pays a share."""
    position = _positions(signal)
    changes = np.diff(position, prepend=0)
    entry = fills[np.maximum.accumulate(np.where(changes != 0, np.arange(len(fills)), 0))]
    # The stake is not rebalanced within a trade, and a short that loses all of it ends the account.
    before, after = (1 + position[:-1] * (at / entry[:-1] - 1) for at in (fills[:-1], fills[1:]))
    growth = np.divide(after, before, out=np.zeros_like(after), where=(before > 0) & (after > 0))
    return np.cumprod(np.append(1, growth) * (1 - cost_bps * BASIS_POINT) ** np.abs(changes))


def trading_figures(
    signal: np.ndarray, fills: np.ndarray, cost_bps: float, years: float
) -> dict[str, float]:
    """Figures that do not exist, such as the Sharpe ratio of no trades, are NaN."""
    position = _positions(signal)
    sides = int(np.abs(np.diff(position, prepend=0)).sum())
    gross = equity_curve(signal, fills, 0)[-1]
    equity = np.append(1, equity_curve(signal, fills, cost_bps))
    solvent = equity[:-1] > 0
    returns = equity[1:][solvent] / equity[:-1][solvent] - 1
    spread = returns.std(ddof=1) if len(returns) > 1 else 0
    return {
        "trades": sides // 2,
        "exposure": float(np.abs(position[:-1]).mean()),
        "gross_return_pct": 100 * (gross - 1),
        "net_return_pct": 100 * (equity[-1] - 1),
        "sharpe": returns.mean() / spread * np.sqrt(len(signal) / years) if spread else np.nan,
        "max_drawdown_pct": 100 * (1 - equity / np.maximum.accumulate(equity)).max(),
        "break_even_bps": (1 - gross ** (-1 / sides)) / BASIS_POINT if sides and gross else np.nan,
    }


def _positions(signal: np.ndarray) -> np.ndarray:
    return np.append(signal[:-1], 0)
