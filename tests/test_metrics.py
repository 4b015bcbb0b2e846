import numpy as np
import pytest
from scipy import stats

from stsbench.evaluation.metrics import Scored, _counts, measure, resample
from stsbench.evaluation.significance import holm, interval, paired_p
from stsbench.evaluation.tables import Table, as_csv, as_latex, as_markdown


def noisy(name, size, seed):
    random = np.random.default_rng(seed)
    gold = random.integers(6, size=size).astype(float)
    return Scored(name, gold, (gold + random.normal(size=size)).round(1))


def reference(gold, system):
    return {
        "pearson": stats.pearsonr(gold, system)[0],
        "spearman": stats.spearmanr(gold, system)[0],
        "mae": abs(gold - system).mean(),
    }


def test_every_metric_and_aggregation_against_scipy():
    a, b = noisy("a", 30, 0), noisy("b", 90, 1)
    found, first, second = measure([a, b]), reference(a.gold, a.system), reference(b.gold, b.system)
    for metric, pooled in reference(np.r_[a.gold, b.gold], np.r_[a.system, b.system]).items():
        x, y = first[metric], second[metric]
        assert [found[name, metric] for name in ("a", "b", "weighted", "mean", "pooled")] == pytest.approx(
            [x, y, (x + 3 * y) / 4, (x + y) / 2, pooled]
        )


def test_a_resample_of_counts_equals_the_resampled_data():
    one = noisy("a", 40, 0)
    ((counts,),) = _counts([40], seed=3, resamples=4)
    figures = resample([one], seed=3, resamples=4)
    for number, row in enumerate(counts.astype(int)):
        expected = reference(one.gold.repeat(row), one.system.repeat(row))
        assert {metric: figures["a", metric][number] for metric in expected} == pytest.approx(expected)


def test_coverage_and_false_positives_in_a_simulation():
    """Two systems, each with a true correlation of 0.8, so any significant difference is false."""
    random = np.random.default_rng(0)
    covered, rejected = [], []
    for trial in range(300):
        gold = random.normal(size=150)
        first, second = (
            resample([Scored("a", gold, 0.8 * gold + 0.6 * random.normal(size=150))], trial, 400)[
                "weighted", "pearson"
            ]
            for _ in range(2)
        )
        low, high = interval(first)
        covered.append(low <= 0.8 <= high)
        rejected.append(paired_p(first - second) < 0.05)
    assert 0.91 <= np.mean(covered) <= 0.98
    assert 0.02 <= np.mean(rejected) <= 0.08


def test_holm_by_hand():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_text_stays_text_in_every_format():
    table = Table("t", ["name"], [["=a|<b>*c* & \\input{x}_\n"]])
    assert r"| =a\|\<b\>\*c\* \& \\input{x}\_\\n |" in as_markdown(table)
    assert (
        r"=a\textbar{}\textless{}b\textgreater{}{*}c{*} \& \textbackslash{}input\{x\}\_\textbackslash{}n \\"
        in as_latex(table)
    )
    assert as_csv(table).splitlines()[1].startswith("'=a")
