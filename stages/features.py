"""Split the bars, label them by the ZigZag, and compute every view's features."""

from dataclasses import asdict

from elmgrove.market.table import labelled_table
from elmgrove.market.windows import Windows
from stages.common import Outputs, Params, read, run


def main(params: Params) -> Outputs:
    windows = Windows(params.split.pretrain, params.split.train, params.split.test)
    table, step = labelled_table(
        read("quotes"), windows, params.split.holdout, params.zigzag.change, params.zigzag.unit
    )
    return {"data/features.parquet": table, "data/step.json": asdict(step)}


if __name__ == "__main__":
    run(main)
