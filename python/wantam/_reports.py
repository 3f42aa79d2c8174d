"""What `estimate`, `recurrence` and `trace` return."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from html import escape
from pathlib import Path
from typing import Any

from ._run import natural


@dataclass(frozen=True)
class Figure:
    """A value and its 95% interval. One too large for a float is a `Decimal`."""

    value: float | Decimal
    low: float | Decimal
    high: float | Decimal
    exact: bool


@dataclass(frozen=True)
class Estimate:
    """What `count` and `list` would find and cost here. It prints as a report."""

    report: str = field(repr=False)
    answers: Figure
    nodes: Figure
    seconds: Figure
    list_seconds: Figure
    threads: int
    answer_seen: bool
    out_of_reach: bool
    peak_states: Figure | None = None
    peak_bytes: Figure | None = None
    ranks: Figure | None = None
    sent_bytes: Figure | None = None

    def __str__(self) -> str:
        return self.report


def estimate_of(report: str, figures: str) -> Estimate:
    def number(text: str) -> float | Decimal:
        return float(text) if float(text) < float("inf") else Decimal(text)

    fields = json.loads(figures, parse_float=number)
    fields.update({name: Figure(**it) for name, it in fields.items() if isinstance(it, dict)})
    return Estimate(report, **fields)


@dataclass(frozen=True)
class Recurrence:
    """a(n) = coefficients[0] a(n-1) + coefficients[1] a(n-2) + ..., for every n from `holds_from`.

    `first_terms` are those before that, from n = `offset`. It prints as a report.
    """

    report: str = field(repr=False)
    order: int
    coefficients: list[int]
    holds_from: int
    offset: int
    first_terms: list[int]
    numerator: list[int]
    denominator: list[int]
    generating_function: str

    def __str__(self) -> str:
        return self.report


def recurrence_of(report: str, figures: str) -> Recurrence:
    given = json.loads(figures)
    # `int` refuses a text of more than 4300 digits, but not a `Decimal`.
    lists: dict[str, Any] = {
        name: [int(Decimal(it)) for it in given[name]]
        for name in ("coefficients", "first_terms", "numerator", "denominator")
    }
    others = {name: given[name] for name in ("order", "offset", "generating_function")}
    return Recurrence(report, holds_from=given["from"], **lists, **others)


class Page(str):
    """A trace, or sheets to print, as one self-contained HTML page. A notebook shows it."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"<a page of {len(self):,} characters>"

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 600px; border: 0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{escape(self)}"></iframe>'


def traced(
    trace: Callable[[dict[str, object]], str],
    title: str,
    limit: int | None,
    html: bool | str | os.PathLike[str],
) -> str:
    """The log; or the page, which is also written to `html` if that is a path."""
    nodes = None if limit is None else natural("limit", limit)
    text = trace({"title": title, "limit": nodes, "html": bool(html)})
    if html and html is not True:
        Path(html).write_text(text, encoding="utf-8")
    return Page(text) if html else text
