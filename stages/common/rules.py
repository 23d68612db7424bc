"""Kinds of parameter value. Each can test a value and say what would work."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple


class Rule(NamedTuple):
    accepts: Callable[[Any], bool]
    wanted: str


def whole(low: int, high: int) -> Rule:
    return Rule(
        lambda value: type(value) is int and low <= value <= high,
        f"a whole number from {low:,} to {high:,}",
    )


def number(low: float, high: float) -> Rule:
    return Rule(
        lambda value: type(value) in (int, float) and low <= value <= high,
        f"a number from {low:g} to {high:g}",
    )


def one_of(names: Sequence[str]) -> Rule:
    return Rule(lambda value: value in names, f"one of {', '.join(names)}")


def some_of(names: Sequence[str], at_least: int = 1) -> Rule:
    return Rule(
        lambda values: (
            isinstance(values, list)
            and all(value in names for value in values)
            and at_least <= len(values) == len(set(values))
        ),
        f"a list, without repeats, of {'one or more' if at_least else 'any'} of {', '.join(names)}",
    )


def bounds(end: Rule) -> Rule:
    return Rule(
        lambda pair: (
            isinstance(pair, list)
            and len(pair) == 2
            and all(map(end.accepts, pair))
            and pair[0] <= pair[1]
        ),
        f"[lowest, highest], each {end.wanted}",
    )


def either(first: Rule, second: Rule) -> Rule:
    return Rule(
        lambda value: first.accepts(value) or second.accepts(value),
        f"{first.wanted}, or {second.wanted}",
    )


TEXT = Rule(lambda value: isinstance(value, str) and value != "", "text")
NOTHING = Rule(lambda value: value is None, "null")
SWITCH = Rule(lambda value: isinstance(value, bool), "true or false")
