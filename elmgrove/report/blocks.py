"""What a page is made of. The template has one macro for each kind, and escapes all text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Cell:
    text: str
    note: str = ""  # small print under the text
    heat: float | None = None  # shading, from 0 to 1


@dataclass(frozen=True)
class Table:
    """The first cell of each row is its heading."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell | str]]
    footnote: str = ""
    highlight: int | None = None  # a row's position
    style: str = "figures"  # or matrix, words
    facts: Mapping[str, Cell] = field(default_factory=dict)  # listed under the table


@dataclass(frozen=True)
class Chart:
    title: str
    figure: dict[str, Any]  # data and layout, as plotly.js takes them
    height: int


@dataclass(frozen=True)
class Grid:
    """As many blocks in a row as fit at `width` pixels or more."""

    blocks: Sequence["Block"]
    width: int = 420


@dataclass(frozen=True)
class Beside:
    """A wide chart with a narrow table next to it, or under it on a phone."""

    chart: Chart
    table: Table


@dataclass(frozen=True)
class Folded:
    """Hidden until its title is clicked."""

    title: str
    blocks: Sequence["Block"]


Block = Table | Chart | Grid | Beside | Folded


@dataclass(frozen=True)
class View:
    title: str
    how_to_read: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Section:
    title: str
    views: Sequence[View]
    lead: str = ""
