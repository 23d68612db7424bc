"""What the reader dropped, tolerated or noticed in a file of bars."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Notes:
    """Every field is JSON-ready: `Notes(**dataclasses.asdict(notes))` survives a JSON file."""

    bars: int
    empty_rows: int = 0
    text_rows: int = 0
    repeated_times: int = 0
    filler_bars: int = 0
    inconsistent_bars: int = 0
    unreadable_volumes: int = 0
    suspected_splits: list[str] = field(default_factory=list)
    heikin_ashi: bool = False
    time_format: str | None = None

    def sentences(self) -> list[str]:
        """One sentence per finding, for the terminal and the report; none for a clean file."""
        counted = [
            (self.empty_rows, "Dropped {} without prices.", "row"),
            (self.text_rows, "Skipped {} of text among or below the bars.", "row"),
            (self.repeated_times, "Dropped {} whose time a later bar repeats.", "bar"),
            (self.filler_bars, "Dropped {} of filler (one price, no volume).", "bar"),
            (self.inconsistent_bars, "Kept {} with a price outside the low-to-high range.", "bar"),
            (self.unreadable_volumes, "Left {} blank for not being a number.", "volume"),
        ]
        sentences = [
            template.format(f"{count:,} {noun}{'s' * (count != 1)}")
            for count, template, noun in counted
            if count
        ]
        sentences += [
            f"The jump at {split} looks like an unadjusted split; if it is, export adjusted prices."
            for split in self.suspected_splits
        ]
        if self.heikin_ashi:
            sentences.append(
                "These are Heikin Ashi bars (each open is the mean of the previous open and "
                "close). Nobody can trade at these prices; export ordinary candles."
            )
        return sentences
