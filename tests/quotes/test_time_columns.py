"""The right column is the time, and times that cannot be right are refused."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from elmgrove import InputError, read_quotes


@pytest.mark.parametrize("size", [5e4, 8e7, 5e8, 2e9, 1e12])
@pytest.mark.parametrize("header", ["v,o,c,h,l,t", "x,open,close,high,low,stamp"])
def test_a_leading_volume_of_any_size_is_not_the_time(size, header, bars, spell, save):
    bars["volume"] = np.round(size * np.random.default_rng(0).uniform(0.5, 1.5, len(bars)))
    read = read_quotes(save(spell(bars, header, "{v},{o},{c},{h},{l},{unix}000")))
    assert_frame_equal(read.loc[:, :"close"], bars.loc[:, :"close"])


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("id", 1_234_567_890 + np.arange(60)),
        ("created_at", pd.date_range("2025-01-01", periods=60, freq="s")),
    ],
)
def test_the_named_time_beats_an_earlier_column_that_looks_like_one(name, values, bars, save):
    assert_frame_equal(read_quotes(save(pd.DataFrame({name: values}).join(bars))), bars)


def test_pandas_periods_and_durations_are_times(bars, spell, save, tmp_path):
    bars.set_index("time").to_period("h").to_parquet(tmp_path / "periods")
    assert_frame_equal(read_quotes(tmp_path / "periods"), bars)
    text = spell(bars, "Date,Time,O,H,L,C,V", "{t:%F},0 days {t:%T},{o},{h},{l},{c},{v}")
    assert_frame_equal(read_quotes(save(text)), bars)


@pytest.mark.parametrize("seed", range(5))
def test_rows_in_any_order_are_sorted(seed, make_bars, save):
    bars = make_bars(300, seed=seed)
    for mixed in (
        bars.sample(frac=1, random_state=seed),
        bars.sort_values("close"),
        pd.concat([bars[200:], bars[:100], bars[80:220]]),
    ):
        assert_frame_equal(read_quotes(save(mixed)), bars)


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize(("count", "step"), [(300, "B"), (3000, "h")])
def test_days_and_months_that_a_spreadsheet_swapped_are_refused(
    count, step, direction, make_bars, save
):
    bars = make_bars(count, step)
    bars["time"] = [
        time.replace(month=time.day, day=time.month) if time.day <= 12 else time
        for time in bars["time"]
    ]
    with pytest.raises(InputError, match=r"line \d+: the time leaps .* swaps day and month"):
        read_quotes(save(bars[::direction]))


def test_epochs_that_a_spreadsheet_rounded_are_refused(make_bars, spell, save):
    text = spell(make_bars(step="D"), "time,o,h,l,c", "{unix:.5E},{o},{h},{l},{c}")
    with pytest.raises(InputError, match=r"line 2: a spreadsheet has rounded the times"):
        read_quotes(save(text))
