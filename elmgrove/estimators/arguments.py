"""Checks of an estimator's constructor arguments, whose errors name the parameter."""

from numbers import Integral, Real
from typing import Any, TypeGuard

import numpy as np
from sklearn.utils import check_random_state

from elmgrove.errors import InputError


def is_whole(value: object) -> TypeGuard[int]:
    return isinstance(value, Integral) and not isinstance(value, bool)


def check_count(estimator: Any, name: str, *, optional: bool = False) -> None:
    value = getattr(estimator, name)
    _require(is_whole(value) and value >= 1, name, value, "a whole number, at least 1", optional)


def check_up_to(estimator: Any, name: str, most: float, *, optional: bool = False) -> None:
    value = getattr(estimator, name)
    valid = isinstance(value, Real) and not isinstance(value, bool) and 0 < float(value) <= most
    _require(valid, name, value, f"a number over 0 and at most {most}", optional)


def check_flag(estimator: Any, name: str) -> None:
    value = getattr(estimator, name)
    _require(isinstance(value, bool | np.bool_), name, value, "True or False")


def check_jobs(estimator: Any) -> None:
    jobs = estimator.n_jobs
    _require(is_whole(jobs) and jobs != 0, "n_jobs", jobs, "a whole number other than 0", True)


def draw_seed(estimator: Any) -> int:
    """One seed for the numerical core, from any `random_state` that scikit-learn accepts."""
    try:
        return int(check_random_state(estimator.random_state).randint(2**31 - 1))
    except ValueError as error:
        raise InputError(f"random_state: {error}") from error


def _require(valid: bool, name: str, value: object, wanted: str, optional: bool = False) -> None:
    if not valid and not (optional and value is None):
        raise InputError(f"{name} must be {'None or ' if optional else ''}{wanted}, got {value!r}")
