import dataclasses
import json

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from elmgrove.quotes.notes import Notes
from elmgrove.quotes.reader import read_quotes_with_notes

PRICES = ["open", "high", "low", "close"]


def test_rows_without_prices_are_dropped_and_counted(bars, save):
    lines = bars.to_csv(index=False).splitlines()
    lines[1:1] = ["2024-01-09 00:00:00,null,null,null,null,null"]
    lines[9:9] = ["", "2024-01-08 00:00:00,0,0,0,0,0", lines[0]]
    read, notes = read_quotes_with_notes(save("\n".join(lines) + "\n\n"))
    assert_frame_equal(read, bars)
    assert notes.sentences() == [
        "Dropped 3 rows without prices.",
        "Skipped 1 row of text among or below the bars.",
    ]


@pytest.mark.parametrize("direction", [1, -1])
def test_the_later_of_two_bars_stays(direction, bars, save):
    draft = bars[9:10].assign(high=200.0)
    written = pd.concat([bars[:9], draft, bars[9:]])[::direction]
    read, notes = read_quotes_with_notes(save(written))
    assert_frame_equal(read, bars)
    assert notes.repeated_times == 1


def test_overlapping_downloads_are_merged(bars, save):
    read, notes = read_quotes_with_notes(save(pd.concat([bars[:50], bars[10:]])))
    assert_frame_equal(read, bars)
    assert notes.repeated_times == 40


def test_filler_is_dropped_unless_volume_is_always_zero(bars, save):
    bars.loc[10:14, [*PRICES, "volume"]] = [120, 120, 120, 120, 0]
    read, notes = read_quotes_with_notes(save(bars))
    assert (len(read), notes.filler_bars) == (55, 5)
    read, notes = read_quotes_with_notes(save(bars.assign(volume=0)))
    assert (len(read), notes.filler_bars) == (60, 0)


def test_inconsistent_bars_are_counted_and_not_altered(bars, save):
    bars.loc[7, "open"] = bars.loc[7, "low"] - 0.25
    read, notes = read_quotes_with_notes(save(bars))
    assert_frame_equal(read, bars)
    assert notes.inconsistent_bars == 1


def test_a_split_is_pointed_out_and_notes_survive_json(bars, save):
    bars.loc[30:, PRICES] /= 4
    _, notes = read_quotes_with_notes(save(bars))
    assert [split[:16] for split in notes.suspected_splits] == ["2024-01-11 06:00"]
    assert Notes(**json.loads(json.dumps(dataclasses.asdict(notes)))) == notes


def test_rounded_heikin_ashi_bars_are_recognised(bars, save):
    assert not read_quotes_with_notes(save(bars))[1].heikin_ashi
    bars["close"] = bars[PRICES].mean(axis=1)
    for row in range(1, len(bars)):
        bars.loc[row, "open"] = bars.loc[row - 1, ["open", "close"]].mean()
    bars["high"], bars["low"] = bars[PRICES].max(axis=1), bars[PRICES].min(axis=1)
    _, notes = read_quotes_with_notes(save(bars.round(dict.fromkeys(PRICES, 2))))
    assert notes.heikin_ashi
    assert "Nobody can trade" in notes.sentences()[-1]
