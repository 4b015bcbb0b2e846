"""Files as people save them."""

import gzip
import json
from pathlib import Path

import pyarrow
import pytest
from openpyxl import Workbook, load_workbook
from pyarrow import parquet

from stsbench.config.schema import LabelledFile
from stsbench.datasets.dataset import read_labelled
from stsbench.datasets.reader import read_pairs
from stsbench.errors import UserError

from support import CLEAN, INPUTS, PAIRS, numbered_pairs, write, write_pairs

SAME_FIVE = [
    "clean.tsv",
    "header.tsv",
    "bom-crlf.tsv",
    "excel-unicode.txt",
    "excel-western.csv",
    "comma.csv",
    "title-and-blanks.tsv",
    "gold-first.tsv",
    "STS.input.notes.txt",
    "stsb-layout.csv",
    "pairs.jsonl",
]


def pairs_in(path, **options):
    with read_pairs(Path(path), **options) as file:
        return [row.pair for row in file]


def labels_in(content, name="labelled.tsv", **options):
    return read_labelled(LabelledFile(file=str(write(name, content)), **options)).gold.tolist()


@pytest.mark.parametrize("name", SAME_FIVE)
def test_the_same_five_pairs_and_scores(cli, name):
    assert pairs_in(INPUTS / name) == PAIRS
    scores = cli("predict", "baseline", "-i", INPUTS / name, "--scores-only").scores
    assert scores == [1.8257, 1.4907, 1.6667, 0, 1.8257]


def test_only_cr_and_lf_end_a_row(cli):
    assert len(cli("predict", "baseline", "-i", INPUTS / "odd-separators.tsv", "--scores-only").scores) == 2


def test_an_empty_cell_gets_an_empty_score_and_one_message(cli):
    result = cli("predict", "baseline", "-i", INPUTS / "empty-cell.tsv")
    assert [line.split("\t")[2] for line in result.out.splitlines()] == ["1.8257", "", "1.4907"]
    assert result.err.count("\n") == 1 and "line 2" in result.err


def test_empty_rows_between_pairs_are_counted(cli):
    assert "skipped 2 empty rows" in cli("predict", "baseline", "-i", INPUTS / "title-and-blanks.tsv").err


def test_a_short_row_is_refused_before_any_output(cli):
    result = cli("predict", "baseline", "-i", INPUTS / "bad-short-row.tsv")
    assert (result.code, result.out) == (2, "")
    assert "line 3: expected 2 fields" in result.err


def test_ambiguous_columns_are_listed_and_can_be_chosen(cli):
    result = cli("predict", "baseline", "-i", INPUTS / "bad-ambiguous.tsv")
    assert result.code == 2
    assert all(word in result.err for word in ("original", "draft", "final", "--columns"))
    assert pairs_in(INPUTS / "bad-ambiguous.tsv", columns="Original, draft") == PAIRS[:2]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('"He said\tno more\nshe said\tyes"\n', [('"He said', "no more"), ("she said", 'yes"')]),
        ('a b\t"open\nc d\tclosed"\n', [("a b", '"open'), ("c d", 'closed"')]),
        ('"He said\tno more"\nc d\te f\n', [('"He said', 'no more"'), ("c d", "e f")]),
        ('"two\nlines"\tb\nc\t"more\n\nlines"\n', [("two\nlines", "b"), ("c", "more\n\nlines")]),
        ('"a\ttab"\tb\nc\td\n', [("a\ttab", "b"), ("c", "d")]),
        ("a b\tc d\re f\tg h\r", [("a b", "c d"), ("e f", "g h")]),
        ("a b\tc d\t\t\ne f\tg h\n", [("a b", "c d"), ("e f", "g h")]),
        ("p1\tgo on\tsit up\np2\tyes\tno\n", [("go on", "sit up"), ("yes", "no")]),
        ("Sentence B\tSentence A\nb\ta\n", [("a", "b")]),
        ("```tsv\na b\tc d\n```\n", [("a b", "c d")]),
        ("Exported:\t5 May 2024\ns1\ts2\na\tb\n", [("a", "b")]),
        ("sep=;\nYes, sir.;No, sir.\n", [("Yes, sir.", "No, sir.")]),
        (
            "Yes, sir.;No, sir.\nOh, well.;So, what?\n",
            [("Yes, sir.", "No, sir."), ("Oh, well.", "So, what?")],
        ),
        ("left\tright\tvotes\na b\tc d\t3\n", [("a b", "c d")]),
        ("Ã© ☃☃☃☃\t😀😀😀\n", [("Ã© ☃☃☃☃", "😀😀😀")]),
    ],
)
def test_what_is_read(content, expected):
    assert pairs_in(write("pairs.txt", content)) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("Well, one sentence a line.\nOh, and another.\n", "line 1: expected 2 fields"),
        ("a b\tc d\ne f\tg h\ni j\tk l\tm n\n", "line 3: expected 2 fields, found 3"),
        ('sentence1,sentence2\n"open,b\nc,d\n', "line 2: a quoted cell"),
        ("1\tone text\n2\ttwo texts\n3\tthree texts\n", "a pair needs two"),
        ("One two three.\tFour five six.\nsentence1\tsentence2\na\tb\n", "line 1: this looks like a pair"),
        ("cat\tdog\nsource\ttarget\ncar\tbus\n", "line 1: this looks like a pair"),
        ('{"sentence1": "a", "sentence2": "b"}\n{"sentence1": \n', "line 2: this is not valid JSON"),
        ('[{"sentence1": "a", "sentence2": "b"}]', "JSONL"),
        (gzip.compress(b"a\tb\n" * 100)[:-12], "damaged or incomplete"),
        (b"PK\x03\x04 not a workbook", "not a readable xlsx"),
        (b"a\tb\n\x81\x8d\t\x90\n", "line 2: .*--encoding"),
        ("a\tb\n" + "x" * 50_001 + "\tb\n", "line 2: .*limit is 50,000"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_is_refused(content, message):
    with pytest.raises(UserError, match=message):
        pairs_in(write("pairs.txt", content))


def test_a_named_encoding():
    assert pairs_in(write("pairs.tsv", "да\tнет\n".encode("cp1251")), encoding="cp1251") == [("да", "нет")]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
def test_the_first_accent_may_come_late_in_a_large_file(encoding):
    pairs = [*numbered_pairs(15_000), *[("café ’", "crème")] * 70_000]
    assert pairs_in(write("pairs.tsv", "".join(f"{a}\t{b}\n" for a, b in pairs).encode(encoding))) == pairs


def test_gzipped_standard_input(process):
    assert (
        len(
            process(
                "predict", "baseline", "-i", "-", "--scores-only", input=gzip.compress(CLEAN.read_bytes())
            ).scores
        )
        == 5
    )


def test_a_workbook_with_two_sheets_needs_a_choice():
    book = Workbook()
    book.active.append(["a note"])
    for row in [["Title"], [], ["Text 1", "Text 2"], *PAIRS]:
        (book["pairs"] if "pairs" in book else book.create_sheet("pairs")).append(row)
    book.save("pairs.xlsx")
    with pytest.raises(UserError, match="--sheet"):
        pairs_in("pairs.xlsx")
    assert pairs_in("pairs.xlsx", sheet="pairs") == PAIRS


def test_labels_with_decimal_commas_and_other_scales():
    assert labels_in("id;Sentence 1;Sentence 2;Label\n1;a;b;2,5\n2;c;d;４\n") == [2.5, 4]
    assert labels_in("1\ta b\tc d\t10\n2\te f\tg h\t1\n3\ti j\tk l\t5.5\n", scale=(1, 10)) == [5, 0, 2.5]


def test_official_input_and_gold_files():
    write("STS.gs.set.txt", "3\n\n1.5\n")
    assert labels_in("a\tb\nc\td\ne\tf\n", "STS.input.set.txt") == pytest.approx(
        [3, float("nan"), 1.5], nan_ok=True
    )
    with pytest.raises(UserError, match=r"3 lines .* 2 pairs"):
        labels_in("a\tb\nc\td\n", "STS.input.set.txt")


@pytest.mark.parametrize(
    ("label", "message"), [("high", "not a number"), ("nan", "not a number"), ("5.5", "outside the scale")]
)
def test_a_bad_label_names_its_line(label, message):
    with pytest.raises(UserError, match=f"line 3: .*{message}"):
        labels_in(f"sentence1\tsentence2\tgold\na\tb\t1\nc\td\t{label}\n")


def test_other_columns_pass_through_and_score_is_kept(cli):
    row = '007\t"a b"\t"a b\t1,50'
    result = cli("predict", "baseline", "-i", write("pairs.tsv", f"id\tsentence1\tsentence2\tScore\n{row}\n"))
    assert result.out == f"id\tsentence1\tsentence2\tScore\tscore_2\n{row}\t2.5000\n"


def test_types_pass_through_jsonl_and_parquet(cli):
    records = [
        {"id": 7, "sentence1": "a", "sentence2": "a", "tags": ["x"]},
        {"sentence1": "a", "sentence2": None},
    ]
    result = cli("predict", "baseline", "-i", write("pairs.jsonl", "\n".join(map(json.dumps, records))))
    assert list(map(json.loads, result.out.splitlines())) == [
        records[0] | {"score": 5},
        records[1] | {"score": None},
    ]
    parquet.write_table(table := pyarrow.Table.from_pylist(records), "pairs.parquet")
    cli("predict", "baseline", "-i", "pairs.parquet", "-o", "out.parquet")
    assert parquet.read_table("out.parquet") == table.append_column("score", [[5.0, None]])


def test_a_formula_stays_text_in_xlsx(cli):
    cli(
        "predict",
        "baseline",
        "-i",
        write_pairs("pairs.tsv", [("007", "=SUM(A1) now", "#N/A here")]),
        "-o",
        "out.xlsx",
    )
    cells = [(cell.value, cell.data_type) for cell in load_workbook("out.xlsx").active[1]]
    assert cells == [("007", "s"), ("=SUM(A1) now", "s"), ("#N/A here", "s"), (0, "n")]


def test_a_cell_too_long_for_xlsx_is_refused(cli):
    result = cli(
        "predict", "baseline", "-i", write_pairs("pairs.tsv", [("word " * 7000, "b")]), "-o", "out.xlsx"
    )
    assert result.code == 2 and "32,767" in result.err
