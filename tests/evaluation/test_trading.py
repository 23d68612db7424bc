import numpy as np
import pytest

from elmgrove.evaluation.trading import (
    equity_curve,
    fill_prices,
    timing_return,
    timing_sums,
    trading_figures,
)
from elmgrove.evaluation.verdict import decide
from elmgrove.market.bars import Bars

OPENS = np.array([1.0, 100, 110, 120, 90, 60, 70])
CLOSES = np.array([1.0, 1, 1, 1, 1, 1, 77])  # only the last is ever a fill
FILLS = fill_prices(Bars(OPENS, OPENS, OPENS, CLOSES))


def test_a_small_case_worked_out_by_hand():
    # Long 100 to 120 (+20%), short 120 to 60 (+50%), flat, long 70 to the last close 77 (+10%).
    # The last bar's signal has no next open. Six sides cost 1% each.
    signal = np.array([1, 1, -1, -1, 0, 1, -1])
    equity = [0.99, 1.1 * 0.99, 1.2 * 0.99**3, 1.5 * 0.99**3, 1.8 * 0.99**4, 1.8 * 0.99**5]
    equity.append(1.98 * 0.99**6)
    np.testing.assert_allclose(equity_curve(signal, FILLS, 100), equity)

    returns = np.diff([1, *equity]) / [1, *equity[:-1]]
    assert trading_figures(signal, FILLS, 100, years=7 / 252) == pytest.approx(
        {
            "trades": 3,
            "exposure": 5 / 6,
            "gross_return_pct": 98,
            "net_return_pct": 86.41307,
            "max_drawdown_pct": 1,
            "sharpe": returns.mean() / returns.std(ddof=1) * 252**0.5,
            "break_even_bps": 1076.0772,
        }
    )
    assert equity_curve(signal, FILLS, 1076.0772)[-1] == pytest.approx(1)


def test_buy_and_hold_is_one_trade():
    figures = trading_figures(np.ones(7, int), FILLS, 0, years=1)
    assert (figures["trades"], figures["net_return_pct"]) == (1, pytest.approx(-23))
    assert figures["max_drawdown_pct"] == pytest.approx(50)


def test_no_trades_is_a_result():
    figures = trading_figures(np.zeros(7, int), FILLS, 1, years=1)
    assert (figures["trades"], figures["net_return_pct"], figures["max_drawdown_pct"]) == (0, 0, 0)
    assert np.isnan([figures["sharpe"], figures["break_even_bps"]]).all()


def test_a_short_that_loses_everything_ends_the_account():
    equity = equity_curve(np.array([-1, -1, -1, 1, 1]), np.array([10.0, 15, 30, 5, 50]), 0)
    assert equity.tolist() == [1, 0.5, 0, 0, 0]


def test_staying_long_in_a_rising_market_is_no_timing():
    fills = np.exp(np.cumsum(np.random.default_rng(0).normal(0.01, 0.01, 100)))
    assert timing_return(timing_sums(np.ones(100), fills)) == pytest.approx(0, abs=1e-12)
    sums = timing_sums(np.array([1, -1, 1]), np.exp([0, 0.3, 0.2]))
    assert timing_return(sums) == pytest.approx(0.4)


def test_the_timing_return_does_not_depend_on_the_folds():
    signal, fills = np.array([1, 1, -1, 1]), np.exp([0, 0.3, 0.7, 0.6])
    whole = timing_sums(signal, fills)
    folds = timing_sums(signal[:2], fills) + timing_sums(signal[2:], fills[2:])
    # It earns 0.3 + 0.4 + 0.1, and is net long for one bar at a drift of 0.2 a bar.
    assert [timing_return(whole), timing_return(folds)] == pytest.approx([0.6, 0.6])


@pytest.mark.parametrize(
    ("p_value", "net_return", "tradable", "verdict"),
    [
        (0.045, 0.1, True, "edge"),
        (0.05, 9, True, "no better than chance"),
        (0.005, 0, True, "not profitable"),
        (0.005, 9, False, "not tradable"),
    ],
)
def test_an_edge_needs_significance_profit_and_real_prices(p_value, net_return, tradable, verdict):
    assert decide(p_value, net_return, tradable) == verdict
