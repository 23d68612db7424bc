"""Scores, chance level and trading, brought together."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from elmgrove.evaluation import scoring
from elmgrove.evaluation.trading import (
    equity_curve,
    fill_prices,
    timing_return,
    timing_sums,
    trading_figures,
)
from elmgrove.evaluation.verdict import decide, p_value
from elmgrove.market.bars import Bars

YEAR = pd.Timedelta(days=365.25)


@dataclass(frozen=True)
class Evaluation:
    summary: dict[str, Any]
    leaderboard: pd.DataFrame
    folds: pd.DataFrame
    coverage: pd.DataFrame
    equity: pd.DataFrame


def evaluate(
    quotes: pd.DataFrame,
    signals: pd.DataFrame,
    rivals: pd.DataFrame,
    chance: pd.DataFrame,
    *,
    views: str,
    cost_bps: float,
    tradable: bool,
    seed: int,
) -> Evaluation:
    """`rivals` holds the baselines' and challengers' predictions; `views` are the ensemble's."""
    contest = scoring.Contest.of(signals, rivals)
    about = rivals.groupby("model")[["views", "fitted"]].first()
    about.loc[scoring.OURS] = [views, "each fold"]
    leaderboard = scoring.score_table(contest, seed).join(about, on="model")
    scores = leaderboard.set_index("model").to_dict("index")

    times, signal = signals["time"], signals["signal"].to_numpy()
    fills = fill_prices(Bars.of(quotes))[signals["bar"]]
    always_long = np.ones_like(signal)
    years = (times.iloc[-1] - times.iloc[0]) / YEAR * len(times) / (len(times) - 1)
    trading = trading_figures(signal, fills, cost_bps, years)
    timing = float(timing_return(timing_sums(signal, fills)))
    p = p_value(timing, chance["timing_return"].to_numpy())

    summary = {
        "verdict": decide(p, trading["net_return_pct"], tradable),
        "holdout": scores[scoring.OURS],
        "swing_rule": scores[scoring.RULE],
        "mirrored": {"macro_f1": chance["macro_f1"].mean(), "surrogates": len(chance)},
        "trading": trading | {"timing_return": timing, "p_value": p, "cost_bps": cost_bps},
        "buy_and_hold": trading_figures(always_long, fills, cost_bps, years),
    }
    equity = signals[["bar", "time"]].assign(
        net=equity_curve(signal, fills, cost_bps),
        gross=equity_curve(signal, fills, 0),
        buy_and_hold=equity_curve(always_long, fills, cost_bps),
    )
    folds, coverage = scoring.fold_table(contest, seed), scoring.coverage_curve(contest, seed)
    return Evaluation(summary, leaderboard, folds, coverage, equity)
