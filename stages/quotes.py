"""Read the user's file into clean bars."""

from dataclasses import asdict

from elmgrove.quotes.reader import read_quotes_with_notes
from stages.common import Outputs, Params, run


def main(params: Params) -> Outputs:
    quotes, notes = read_quotes_with_notes(
        params.quotes.path, params.quotes.time_format, params.quotes.columns
    )
    print(f"Read {notes.bars:,} bars.", *notes.sentences(), sep="\n")
    return {"data/quotes.parquet": quotes, "data/notes.json": asdict(notes)}


if __name__ == "__main__":
    run(main)
