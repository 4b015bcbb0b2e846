"""The shipped scorer."""

import random
import unicodedata

import pytest

import stsbench
from stsbench.features.encoders import SHIPPED

from support import CLEAN, EXAMPLE, INPUTS, PAIRS, numbered_pairs


@pytest.fixture
def score(minilm):
    return stsbench.load("default").score


def rows(path):
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()[1:]]


def prose(sentences, length):
    return " ".join(f"In week {week}, {sentences[week % len(sentences)]}" for week in range(length // 20))[
        :length
    ]


def test_the_shipped_weights_fit_in_5_mb():
    assert sum(path.stat().st_size for path in SHIPPED.parent.iterdir()) <= 5_000_000


def test_it_needs_no_heavy_library(process, minilm, workspace):
    absent = (
        "import sys; sys.modules.update(dict.fromkeys(['torch', 'spacy', 'sklearn', 'scipy', "
        "'pandas', 'dask']))"
    )
    assert len(process("predict", "-i", CLEAN, "--scores-only", before=absent).scores) == 5
    assert list(workspace.iterdir()) == []


def test_the_scale(score):
    same, close, far = score([("It is.", "It is."), PAIRS[0], PAIRS[4]])
    assert same == 5 and close > 3 and far < 1


def test_it_orders_the_contrasts(score):
    triples = rows(INPUTS / "contrasts.tsv")
    assert sum(same > changed for a, b, c in triples for same, changed in [score([(a, b), (a, c)])]) >= 7


def test_a_score_ignores_order_side_and_neighbours(score):
    pairs = [tuple(row[:2]) for row in rows(EXAMPLE / "train.tsv")] + numbered_pairs(150) + PAIRS
    expected = dict(zip(pairs, score(pairs), strict=True))
    some = random.Random(0).sample(pairs, 60)
    wanted = pytest.approx([expected[pair] for pair in some], abs=0.001)
    assert score(some) == wanted
    assert score([pair[::-1] for pair in some]) == wanted
    assert [score([pair])[0] for pair in some] == wanted


def test_typography_does_not_change_a_score(score):
    plain, other = 'The café\'s owner said "no".', "The owner refused."
    spellings = [
        "The café’s owner said “no”.",
        plain.replace(" ", "\u00a0"),
        unicodedata.normalize("NFD", plain),
    ]
    assert [score([(text, other)]) for text in spellings] == [score([(plain, other)])] * 3


def test_long_texts_are_read_to_the_end(score):
    sentences = [row[0] for row in rows(EXAMPLE / "train.tsv")]
    first = prose(sentences[:14], 8000)
    assert score([(first, first[:3000] + prose(sentences[14:], 5000))])[0] <= 4.7
    long = prose(sentences, 20_000)
    assert score([(f"{long} The patient recovered.", f"{long} The patient died.")]) < score(
        [(f"{long} The patient recovered.", f"{long} The patient got well.")]
    )


@pytest.mark.parametrize(
    "pair",
    [
        ("😀🎉🎂", "💀🔥🚑"),
        ("👍", "👎"),
        ("ខ្ញុំចូលចិត្តញ៉ាំបាយ", "ថ្ងៃនេះមេឃភ្លៀងខ្លាំង"),
        ("Я люблю зелёный чай", "Поезд опоздал на час"),
        ("q" * 120, "z" * 120),
    ],
)
def test_unreadable_texts_are_not_taken_for_the_same(score, pair):
    assert score([pair])[0] <= 2.5


def test_explain_matches_words_and_names_its_method(cli, score):
    found = cli("explain", *PAIRS[0], "--format", "json").json
    assert found["score"] == pytest.approx(score(PAIRS[:1])[0])
    assert ["onion", "onion"] in found["matched"] and "approximate" in found["match_method"]


def test_the_float_graph_for_gpus_agrees_with_int8(score, monkeypatch):
    monkeypatch.setattr("stsbench.neural.runtime.providers_for", lambda device: ["CPUExecutionProvider"])
    unrounded = stsbench.load("default", device="cuda").score(PAIRS)
    assert unrounded != score(PAIRS) == pytest.approx(unrounded, abs=0.15)


def test_cuda_fails_clearly_where_there_is_none(cli):
    import onnxruntime

    if "CUDAExecutionProvider" in onnxruntime.get_available_providers():
        pytest.skip("this installation has a CUDA provider")
    result = cli("predict", "-i", CLEAN, "--device", "cuda")
    assert result.code == 2 and "onnxruntime-gpu" in result.err
