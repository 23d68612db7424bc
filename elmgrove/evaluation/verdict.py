"""The plain answer: is there an edge?"""

from collections.abc import Mapping
from math import isnan
from typing import Any

import numpy as np

SIGNIFICANCE = 0.05


def p_value(real: float, by_chance: np.ndarray) -> float:
    """The share of all markets, the real one included, that did at least as well as it."""
    return (1 + int(np.count_nonzero(by_chance >= real - 1e-12))) / (1 + len(by_chance))


def decide(p: float, net_return_pct: float, tradable: bool) -> str:
    """Only a verdict of an edge holds that word, so that a search for it cannot mislead."""
    if not tradable:
        return "not tradable"
    if p >= SIGNIFICANCE:
        return "no better than chance"
    return "edge" if net_return_pct > 0 else "not profitable"


def explain(summary: Mapping[str, Any]) -> list[str]:
    """A headline, then the figures behind it, from the summary that `evaluate` gives."""
    holdout, rule, mirrored = summary["holdout"], summary["swing_rule"], summary["mirrored"]
    trading, cost = summary["trading"], f"{summary['trading']['cost_bps']:g} bps a side"
    reason = {
        "edge": "The signals beat mirrored prices and pay their costs. One holdout is not proof, "
        "and each setting that you tried on it weakens this.",
        "not profitable": f"The signals time the market better than chance, but lose at {cost}.",
        "no better than chance": "Its timing cannot be told from luck. Do not trade this."
        if trading["trades"]
        else "The members never agreed on a trade.",
        "not tradable": "These are Heikin Ashi bars, and nobody can trade at their prices. "
        "Export ordinary bars.",
    }[summary["verdict"]]
    trades = _counted(trading["trades"], "trade")
    markets = _counted(mirrored["surrogates"], "mirrored market")
    lines = [
        f"Verdict: {summary['verdict']}. {reason}",
        f"Net return {trading['net_return_pct']:+.2f}% on {trades} at {cost}; "
        f"buy and hold {summary['buy_and_hold']['net_return_pct']:+.2f}%.",
        f"Before costs {trading['gross_return_pct']:+.2f}%; p = {trading['p_value']:.3f} against "
        f"{markets}, drift removed (needs under {SIGNIFICANCE}).",
        f"Macro F1 {holdout['macro_f1']:.3f} on all {holdout['rows']:,} labelled holdout bars; "
        f"swing rule {rule['macro_f1']:.3f}, mirrored prices {mirrored['macro_f1']:.3f}.",
    ]
    if not _missing(holdout["balanced_accuracy"]) and not _missing(rule["balanced_accuracy"]):
        lines.append(
            f"Balanced accuracy {holdout['balanced_accuracy']:.3f} at {holdout['coverage']:.0%} "
            f"coverage; swing rule {rule['balanced_accuracy']:.3f} at the same coverage."
        )
    if 1 / (1 + mirrored["surrogates"]) >= SIGNIFICANCE:
        lines.append("So few mirrored markets can never pass the test: raise evaluate.surrogates.")
    return lines


def _missing(score: float | None) -> bool:
    return score is None or isnan(score)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
