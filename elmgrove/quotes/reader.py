"""Read a file of bars."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from elmgrove.quotes.notes import Notes


def read_quotes_with_notes(
    path: str | Path, time_format: str | None = None, columns: Mapping[str, str | int] | None = None
) -> tuple[pd.DataFrame, Notes]:
    bars = pd.read_csv(path, float_precision="round_trip")
    bars["time"] = pd.to_datetime(bars["time"], format=time_format).dt.as_unit("us")
    return bars, Notes(bars=len(bars))


def read_quotes(
    path: str | Path, time_format: str | None = None, columns: Mapping[str, str | int] | None = None
) -> pd.DataFrame:
    return read_quotes_with_notes(path, time_format, columns)[0]
