"""Bayesian search for each group's best trials."""

from functools import partial

import numpy as np
import pandas as pd

from elmgrove.fitting.problem import Problem
from elmgrove.fitting.trial import Fixed, Settings, Trial, run_trial
from elmgrove.learning.bayes import Space
from elmgrove.parallel import task_runner


def search(
    problem: Problem,
    space: Space,
    fixed: Fixed,
    initial_points: int,
    iterations: int,
    kappa: float,
    name: str,
) -> list[Trial]:
    """Every trial, group by group in the order tried. No settings are tried twice in a group."""
    groups = list(problem.targets)
    stream = [fixed.seed, *name.encode()]
    # All groups start from the same points, so that those with equal rows can share each fit.
    starts = space.sample(initial_points, np.random.default_rng(stream))
    iterations = min(iterations, space.size - len(starts))
    history: dict[str, list[Trial]] = {group: [] for group in groups}

    with task_runner(f"{name} search", len(starts) + iterations * len(groups)) as run:
        tasks = [partial(run_trial, problem, groups, Settings(*point), fixed) for point in starts]
        for trials in run(tasks):
            for trial in trials:
                history[trial.group].append(trial)
        for step in range(iterations):
            tasks = []
            for index, group in enumerate(groups):
                scores = {trial.settings: trial.tuning_score for trial in history[group]}
                rng = np.random.default_rng([*stream, index, step])
                settings = Settings(*space.propose(scores, kappa, rng))
                tasks.append(partial(run_trial, problem, [group], settings, fixed))
            for [trial] in run(tasks):
                history[trial.group].append(trial)
    return [trial for trials in history.values() for trial in trials]


def trial_table(trials: list[Trial], initial_points: int) -> pd.DataFrame:
    table = pd.DataFrame([{"group": trial.group, **trial.settings._asdict()} for trial in trials])
    table.insert(1, "trial", table.groupby("group").cumcount())
    return table.assign(
        guided=table["trial"] >= initial_points,
        threshold=[trial.threshold for trial in trials],
        tuning_score=[trial.tuning_score for trial in trials],
        test_output=[trial.test_output for trial in trials],
    )
