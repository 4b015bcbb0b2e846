"""Render the self-contained HTML report."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from stsbench.evaluation.plots import scatter
from stsbench.evaluation.result_tables import comparison_table, detail_table, summary_table
from stsbench.evaluation.results import Results, System
from stsbench.features.base import Matches


@dataclass(frozen=True)
class Miss:
    test: str
    gold: float
    score: float
    matches: list[Matches]


@dataclass(frozen=True)
class Section:
    system: System
    description: str
    importance: dict[str, float]
    misses: list[Miss]


def render(sections: Sequence[Section], results: Results) -> str:
    import jinja2

    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = environment.from_string(
        Path(__file__).with_name("report.html.jinja").read_text(encoding="utf-8")
    )
    return template.render(
        sections=sections,
        overview=[comparison_table(results), summary_table(results)] if len(results) > 1 else [],
        details={name: detail_table(name, result) for name, result in results.items()},
        sets=list(dict.fromkeys(one.name for section in sections for one in section.system.sets)),
        scatter=scatter,
        groups=_groups,
        nonce=secrets.token_hex(16),
    )


def _groups(matches: Matches) -> tuple[dict[int, int], dict[int, int]]:
    """For each side, a number for each linked word. Partners have the same number."""
    left: dict[int, int] = {}
    right: dict[int, int] = {}
    for i, j in sorted(matches.links):
        left[i] = right[j] = left.get(i) or right.get(j) or max(left.values(), default=0) + 1
    return left, right
