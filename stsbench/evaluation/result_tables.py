"""Lay results out as tables."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from stsbench.errors import UserError
from stsbench.evaluation.metrics import AGGREGATIONS, METRICS, pearson
from stsbench.evaluation.results import Results, System
from stsbench.evaluation.tables import Cell, Table

TITLES = {"pearson": "Pearson", "spearman": "Spearman", "mae": "MAE"}


def lines_of(result: dict[str, Any]) -> list[dict[str, Any]]:
    """A result's sets and then its aggregations, all in the shape of a set."""
    lines = [
        {"name": name, "published": result["published"].get(name), **values}
        for name, values in result["datasets"].items()
    ]
    for name in AGGREGATIONS:
        figures = {metric: result[f"{name}_{metric}"] for metric in METRICS}
        intervals = {metric: result["intervals"][f"{name}_{metric}"] for metric in METRICS}
        shared = {key: result[key] for key in ("n", "contaminated")}
        lines.append(
            {
                "name": name,
                "published": result["published"].get(f"{name}_pearson"),
                "intervals": intervals,
                **figures,
                **shared,
            }
        )
    return lines


def detail_table(name: str, result: dict[str, Any]) -> Table:
    header = ["Set", *(cell for metric in METRICS for cell in (TITLES[metric], "95%")), "Pairs"]
    rows: list[list[Cell]] = []
    for line in lines_of(result):
        figures: list[Cell] = []
        for metric in METRICS:
            figures += [_figure(line[metric]), span(line["intervals"][metric])]
        if result["published"]:  # as text, to keep the paper's own number of places
            figures.insert(2, None if line["published"] is None else str(line["published"]))
        rows.append([line["name"] + _mark(line), *figures, line["n"]])
    if result["published"]:
        header.insert(3, "Published")
    return Table(name, header, rows, [*caveats(name, result), result["signature"]], places=5)


def summary_table(results: Results) -> Table:
    """Pearson for each run and set, with the published figures under each run's."""
    sets = list(dict.fromkeys(name for result in results.values() for name in result["datasets"]))
    rows: list[list[Cell]] = []
    for name, result in results.items():
        own = [
            _figure(result["datasets"][one]["pearson"]) if one in result["datasets"] else None for one in sets
        ]
        rows.append([name + _mark(result), *own, _figure(result["weighted_pearson"])])
        if result["published"]:
            rows.append(
                ["  published", *(result["published"].get(key) for key in [*sets, "weighted_pearson"])]
            )
    one_corpus = len({name.rpartition("/")[0] for name in sets}) == 1 and "/" in sets[0]
    header = ["Run", *(name.rpartition("/")[2] if one_corpus else name for name in sets), "Weighted"]
    notes = [note for name, result in results.items() for note in caveats(name, result)]
    return Table(f"Pearson on {sets[0].rpartition('/')[0]}" if one_corpus else "Pearson", header, rows, notes)


def comparison_table(results: Results) -> Table:
    first, *others = results
    rows: list[list[Cell]] = []
    for name, result in results.items():
        test = result.get("comparison", {})
        figure: list[Cell] = [
            _figure(result["weighted_pearson"]),
            span(result["intervals"]["weighted_pearson"]),
        ]
        rows.append(
            [
                name + _mark(result),
                *figure,
                test.get("difference"),
                span(test.get("interval")),
                test.get("p_holm"),
            ]
        )
    notes = [f"Paired bootstrap against {first}, with Holm's correction. A p under 0.05 is significant."]
    notes += [
        f"{name} is not compared: it has other test data, or a figure is undefined."
        for name in others
        if "comparison" not in results[name]
    ]
    return Table("Weighted Pearson", ["Run", "Pearson", "95%", "Difference", "Its 95%", "p"], rows, notes)


def long_table(results: Results) -> Table:
    """Every figure on a row of its own, for programs and spreadsheets."""
    rows: list[list[Cell]] = []
    for name, result in results.items():
        for line in lines_of(result):
            for metric in METRICS:
                test = (
                    result.get("comparison", {}) if (line["name"], metric) == ("weighted", "pearson") else {}
                )
                rows.append(
                    [
                        name,
                        line["name"],
                        line["n"],
                        metric,
                        _figure(line[metric]),
                        *(line["intervals"][metric] or (None, None)),
                        line["published"] if metric == "pearson" else None,
                        test.get("difference"),
                        test.get("p_holm"),
                        line["contaminated"],
                        line.get("undefined"),
                        result["signature"],
                    ]
                )
    return Table(
        "Results",
        [
            "run",
            "set",
            "n",
            "metric",
            "value",
            "low",
            "high",
            "published",
            "difference",
            "p_holm",
            "contaminated",
            "undefined",
            "signature",
        ],
        rows,
    )


def agreement_table(systems: Sequence[System]) -> Table:
    if len(systems) < 2 or len({system.data_hash for system in systems}) > 1:
        raise UserError("--agreement needs two or more systems with the same test sets.")
    scores = {system.name: np.concatenate([one.system for one in system.sets]) for system in systems}
    rows: list[list[Cell]] = [[a, b, pearson(scores[a], scores[b])] for a, b in combinations(scores, 2)]
    return Table(
        "Agreement between predictions",
        ["Run", "Other run", "Pearson"],
        rows,
        ["Pooled over the labelled test pairs."],
    )


def caveats(name: str, result: dict[str, Any]) -> list[str]:
    notes = []
    for one, values in result["datasets"].items():
        if values["contaminated"]:
            notes.append(
                "Contaminated (!): "
                f"{name} was trained on {values['contaminated']} of the {values['n']} pairs of {one}."
            )
        if values["undefined"]:
            notes.append(f"The correlation of {name} on {one} is undefined: {values['undefined']}.")
    return notes


def span(interval: Sequence[float] | None) -> str:
    return f"[{interval[0]:.3f}, {interval[1]:.3f}]" if interval else ""


def _figure(value: float | None) -> float:
    return math.nan if value is None else value


def _mark(line: dict[str, Any]) -> str:
    return " (!)" if line["contaminated"] else ""
