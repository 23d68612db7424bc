"""Write the report, and print the verdict."""

import pandas as pd

from elmgrove.evaluation.verdict import explain
from stages.common import Outputs, Params, read, read_json, run


def main(params: Params) -> Outputs:
    verdict = "\n".join(explain(read_json("evaluation/summary")))
    print(f"\n{verdict}\nThe whole report: metrics/report.html\n")
    best = {
        name: read(f"trials_{name}").groupby("trial")["tuning_score"].max().cummax()
        for name in ("networks", "thresholds")
    }
    return {
        "metrics/report.html": verdict,
        "metrics/verdict.txt": verdict + "\n",
        "metrics/plots/search.csv": pd.DataFrame(best).ffill().reset_index(),
    }


if __name__ == "__main__":
    run(main)
