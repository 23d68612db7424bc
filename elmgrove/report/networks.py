"""From features to pruned ensembles, with the fixed settings."""

import numpy as np
import pandas as pd

from elmgrove.report import charts
from elmgrove.report.blocks import Cell, Chart, Grid, Section, View
from elmgrove.report.charts import FALLING, GREY, PALE, RISING, Part
from elmgrove.report.heat_maps import heat_map, shaded
from elmgrove.report.study import Study
from elmgrove.report.wording import SPLIT_SCORES, count, number, share

NETWORKS_SHOWN = 10
RULES = {
    "half": "is 0.5",
    "med": "is the median output",
    "mce": "makes the fewest errors",
    "both": "finds the most of both classes",
    "ones": "finds all rising rows",
    "zeros": "finds all falling rows",
}
OUTPUT_QUARTILES = [f"output_{mark}" for mark in ("min", "q1", "median", "q3", "max")]


def networks_section(study: Study) -> Section:
    return Section(
        "Networks",
        [_ordering(study), _noise(study), _outputs(study), _spread(study), _heat_maps(study)],
        "From here on the report is for researchers. It shows how the model was built, on the "
        "three windows before the holdout: pretrain, train and test.",
    )


def rule_level(study: Study, split: str) -> Part:
    score = study.rule_on(split).macro_f1
    return charts.level("y", score, name=f"Swing rule: {number(score)}")


def _ordering(study: Study) -> View:
    order, measure = study.order.set_index("feature"), f"{study.settings['order']['method']} score"
    return View(
        "The order of the features",
        f"Ranked on the pretrain window, best first; the {order['selected'].sum()} of {len(order)} "
        "in blue were selected. Each trial of the searches takes some number from the top.",
        [charts.ranking("", order["score"], order["selected"], measure)],
    )


def _noise(study: Study) -> View:
    labels = study.noise[study.thresholds["group"].unique()]
    parts = [
        ("Falling", labels == 0, FALLING),
        ("Rising", labels == 1, RISING),
        ("A third class", labels == 2, GREY),
        ("Left out", labels.isna(), PALE),
    ]
    inside = {"texttemplate": "%{x:,}", "textposition": "inside", "insidetextanchor": "middle"}
    traces = [
        charts.bars(name, rows.sum(), labels.columns, colour, orientation="h", **inside)
        for name, rows, colour in parts
        if rows.any(axis=None)
    ]
    noisy = study.noise["noisy"]
    chart = charts.chart(
        "",
        traces,
        100 + 34 * labels.shape[1],
        barmode="stack",
        xaxis=charts.axis("pretrain rows"),
        yaxis=charts.names_axis(),
    )
    return View(
        "Noisy rows",
        f"The nearest neighbours of {noisy.sum():,} of the {len(noisy):,} pretrain rows "
        f"({share(noisy.mean())}) contradict their label. Each group treats those rows in its own "
        "way, and trains its own networks.",
        [chart],
    )


def _outputs(study: Study) -> View:
    rule = study.kept["rule"].iloc[0]
    kept = study.kept[study.kept["rule"] == rule].groupby("group").head(NETWORKS_SHOWN)
    kept = kept.assign(rank=kept.groupby("group").cumcount() + 1)
    traces = [
        charts.boxes(group, rows["rank"], rows[OUTPUT_QUARTILES].to_numpy(), colour)
        for group, colour in charts.colours(kept["group"]).items()
        for rows in [kept[kept["group"] == group]]
    ]
    chart = charts.chart(
        "",
        traces,
        boxmode="group",
        showlegend=True,
        xaxis=charts.axis("network, by rank in its group", dtick=1),
        yaxis=charts.axis("output on train"),
        shapes=[charts.level("y", 0.5, GREY)],
    )
    return View(
        "What the networks put out",
        f"The outputs of each group's best {count(kept['rank'].max(), 'network')} by the rule "
        f"“{rule}”. A box holds the middle half and whiskers reach the extremes. The further a box "
        "sits from 0.5, the more that network needs a threshold of its own.",
        [chart],
    )


def _spread(study: Study) -> View:
    plots = [_boxes_by_rule("Thresholds", study.thresholds, "threshold", [])]
    rules = ", ".join(f"“{rule}” {RULES[rule]}" for rule in study.thresholds["rule"].unique())
    for split, score in SPLIT_SCORES.items():
        title, baseline = f"Macro F1: {score}", [rule_level(study, split)]
        plots.append(_boxes_by_rule(title, study.thresholds, f"f1_{split}", baseline))
    return View(
        "Thresholds and scores of single networks",
        f"Each box spans a group's {count(study.thresholds['network'].nunique(), 'network')} under "
        f"one threshold rule: {rules}. Scores count all rows (100% coverage), and pruning keeps "
        "the top of each train box.",
        [Grid(plots, 320)],
    )


def _boxes_by_rule(title: str, networks: pd.DataFrame, column: str, shapes: list[Part]) -> Chart:
    traces = []
    for group, colour in charts.colours(networks["group"]).items():
        by_rule = networks[networks["group"] == group].groupby("rule", sort=False)[column]
        quartiles = {rule: np.quantile(values, np.linspace(0, 1, 5)) for rule, values in by_rule}
        traces.append(charts.boxes(group, list(quartiles), np.array([*quartiles.values()]), colour))
    return charts.chart(title, traces, 330, boxmode="group", showlegend=True, shapes=shapes)


def _heat_maps(study: Study) -> View:
    grids = []
    for split, score in SPLIT_SCORES.items():
        cells = shaded(study.tables[study.tables["split"] == split])
        baseline = {"Swing rule": Cell(number(study.rule_on(split).macro_f1))}
        maps = [
            heat_map(f"{group}: {score}", rows, "averaging", "pruning", baseline)
            for group, rows in cells.groupby("group", sort=False)
        ]
        grids.append(Grid(maps, max(230, 50 * cells["pruning"].nunique())))
    return View(
        "Pruned and averaged",
        "Macro F1 of the kept networks' average, on all rows (100% coverage). A column is the rule "
        "that chose the networks, a row the rule that thresholds their average. Shades rank the "
        "cells of one window, the best darkest; mind how small the differences are.",
        grids,
    )
