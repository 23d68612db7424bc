"""Write the report, and print the verdict."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from elmgrove.evaluation.verdict import explain
from elmgrove.quotes.notes import Notes
from elmgrove.report.page import render
from elmgrove.report.study import Study
from stages.common import Outputs, Params, read, read_json, run

TABLES = (
    *("quotes", "signals", "chance", "scaled", "order", "noise", "thresholds", "kept", "tables"),
    *("members", "cascades", "bins"),
    *(f"evaluation/{name}" for name in ("equity", "leaderboard", "folds", "coverage")),
)


def sections(params: Params, prefix: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    """Each section's own keys, then those of the sections inside it."""
    inner = {key: value for key, value in vars(params).items() if isinstance(value, Params)}
    own = {key: value for key, value in vars(params).items() if key not in inner}
    yield prefix.rstrip(".") or "general", own
    for key, section in inner.items():
        yield from sections(section, f"{prefix}{key}.")


def read_study(params: Params) -> Study:
    # The report gets handed on, and the folders of its author's machine stay behind.
    file_name, settings = Path(params.quotes.path).name, dict(sections(params))
    settings["quotes"]["path"] = file_name
    return Study(
        file_name=file_name,
        notes=Notes(**read_json("notes")).sentences(),
        settings=settings,
        summary=read_json("evaluation/summary"),
        trials={name: read(f"trials_{name}") for name in ("networks", "thresholds")},
        challengers={name: read(f"rivals/{name}/details") for name in params.challenger.models},
        **{Path(name).name: read(name) for name in TABLES},
    )


def main(params: Params) -> Outputs:
    study = read_study(params)
    page, verdict = render(study), "\n".join(explain(study.summary))
    print(f"\n{verdict}\nThe whole report: metrics/report.html\n")
    best = {
        name: trials.groupby("trial")["tuning_score"].max().cummax()
        for name, trials in study.trials.items()
    }
    return {
        "metrics/report.html": page,
        "metrics/verdict.txt": verdict + "\n",
        "metrics/plots/search.csv": pd.DataFrame(best).ffill().reset_index(),
    }


if __name__ == "__main__":
    run(main)
