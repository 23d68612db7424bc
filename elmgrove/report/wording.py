"""Names and numbers as the page spells them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from elmgrove.report.blocks import Cell

MISSING = "n/a"
MINUS = "\N{MINUS SIGN}"
# The searches choose by the test split, so no score on it may pass for a result.
SPLIT_SCORES = {"train": "train score", "test": "tuning score (test)"}

_NAMES = {"super_ensemble": "Super-ensemble", "oner": "OneR", "svc": "SVC"}


def name_of(key: str) -> str:
    return _NAMES.get(key, key.replace("_", " ").capitalize())


def number(value: Any, spec: str = ".3f", unit: str = "") -> str:
    """JSON's null and NumPy's NaN both mean that there is no such figure."""
    if pd.isna(value):
        return MISSING
    return format(value, spec).replace("-", MINUS) + unit


def share(value: Any) -> str:
    return number(value, ".0%")


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def with_interval(row: Mapping[str, Any], key: str, spec: str = ".3f") -> Cell:
    low, high = (number(row[f"{key}_{end}"], spec) for end in ("low", "high"))
    return Cell(number(row[key], spec), "" if MISSING in (low, high) else f"{low} to {high}")


def time_labels(times: pd.Series) -> list[str]:
    """With no more digits than the times need."""
    exact = times.dt.tz_localize(None).to_numpy()
    units = ("D", "m", "s", "ms")
    unit: Any = next((u for u in units if (exact.astype(f"datetime64[{u}]") == exact).all()), "us")
    return [label.replace("T", " ") for label in np.datetime_as_string(exact, unit=unit)]


def period(times: pd.Series) -> str:
    first, last = time_labels(times.iloc[[0, -1]])
    return f"{first} to {last}" + (f" {times.dt.tz}" if times.dt.tz else "")
