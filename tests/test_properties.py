import json
import math
import unicodedata
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import stsbench
from stsbench.datasets.normalise import normalise
from stsbench.datasets.reader import read_pairs
from stsbench.datasets.table import as_text
from stsbench.datasets.writer import Writer
from stsbench.text.pieces import into_pieces

from support import ROOT, write

FIXTURES = ROOT / "tests" / "fixtures" / "format-1"
any_text = st.text(st.characters(exclude_categories=()), max_size=40) | st.sampled_from(
    ["the", "...", "it is", "-", "a-", "½ ﬁ", "9" * 400, "[SEP]"]
)
cell = st.text(st.sampled_from('ab "\t\n\r,;=\\0é') | st.characters(codec="utf-8"), max_size=8)


@pytest.mark.parametrize("kind", ["baseline", "default", "minilm", "dlscu", "dtsim", "cross_encoder"])
def test_any_pair_gets_a_score_in_range_or_an_empty_one(request, kind):
    if needs := {"default": "minilm", "minilm": "minilm", "dlscu": "lexicons", "dtsim": "lexicons"}.get(kind):
        request.getfixturevalue(needs)
    scorer = stsbench.load(FIXTURES / kind if (FIXTURES / kind).exists() else kind)

    @given(st.lists(st.tuples(any_text, any_text), min_size=1, max_size=4))
    @example([("the of", "?!"), ("\ud800", "\0"), ("." * 900, "中" * 900), ("a " * 700, "b")])
    def check(pairs):
        for pair, score in zip(pairs, scorer.score(pairs), strict=True):
            assert 0 <= score <= 5 if all(map(normalise, pair)) else math.isnan(score)

    check()


@pytest.mark.parametrize("ending", ["tsv", "csv", "jsonl", "parquet", "xlsx", "tsv.gz"])
@settings(max_examples=100)
@given(
    rows=st.lists(
        st.tuples(cell, cell, cell).filter(lambda row: "".join(row).strip()), min_size=1, max_size=4
    )
)
def test_rows_survive_writing_and_reading(ending, rows):
    source = write(
        "in.jsonl",
        "".join(
            json.dumps(dict(zip(("sentence1", "sentence2", "note"), row, strict=True))) + "\n" for row in rows
        ),
    )
    target = Path(f"out.{ending}")
    with read_pairs(source) as file, target.open("wb") as output:
        Writer(file, target, scores_only=False).write(output, [1.5] * len(rows))
    with read_pairs(target) as file:
        assert [(*map(as_text, row.cells[:3]), float(row.cells[3])) for row in file] == [
            (*row, 1.5) for row in rows
        ]


@given(st.text())
def test_normalising_ignores_the_normal_form(text):
    assert {normalise(unicodedata.normalize(form, text)) for form in ("NFC", "NFD", "NFKC", "NFKD")} == {
        normalise(text)
    }


@given(
    st.tuples(*[st.text("abc. ", min_size=1, max_size=300).map(normalise).filter(bool)] * 2),
    st.integers(5, 100),
)
def test_pieces_fit_and_their_shares_sum_to_one(pair, limit):
    pieces = into_pieces([pair], limit)
    assert all(0 < len(text) <= limit for piece in pieces.pairs for text in piece)
    assert sum(pieces.shares) == pytest.approx(1)
