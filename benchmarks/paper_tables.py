"""Write DLS@CU's Tables 1–4 and DTSim's Tables 1–2, ours beside theirs, as Markdown and LaTeX."""

import logging
import sys
from dataclasses import replace
from pathlib import Path

from stsbench.datasets.dataset import Dataset
from stsbench.evaluation.result_tables import agreement_table, summary_table
from stsbench.evaluation.tables import Table, as_latex, as_markdown
from stsbench.pipeline.evaluate import evaluate, systems_of
from stsbench.pipeline.experiments import ablate
from stsbench.pipeline.runs import open_run
from stsbench.storage import write_text

# The papers' figures that no config holds.
TEST_PAIRS = {
    "answer-answer": 254,
    "headlines": 249,
    "plagiarism": 230,
    "postediting": 244,
    "question-question": 209,
}
BEST_SYSTEM = [0.6924, 0.8275, 0.8414, 0.8669, 0.7471, 0.7781]
ABLATION = {
    "all features": [0.5523, 0.8008, 0.8229, 0.8426, 0.6599, 0.7356],
    "only alignment": [0.5196, 0.8013, 0.8149, 0.8226, 0.5767, 0.7084],
    "only embedding": [0.4972, 0.7240, 0.7813, 0.8214, 0.6833, 0.6994],
}
AGREEMENT = [0.9834, 0.9952, 0.9920]
TRAINING_PAIRS = {
    "sts2012/smtnews": 351,
    "sts2014/headlines": 750,
    "sts2015/headlines": 742,
    "sts2014/deft-forum": 423,
    "sts2014/deft-news": 299,
    "sts2015/answers-forums": 375,
    "sts2015/answers-students": 750,
    "sts2015/belief": 375,
}


def sizes(title, published):
    rows = [[name, len(Dataset(name).rows.scored), count] for name, count in published.items()]
    total = ["total", *(sum(row[column] for row in rows) for column in (1, 2))]
    return Table(title, ["Set", "Labelled pairs", "Published"], [*rows, total])


def tables():
    dlscu, dtsim = (
        [open_run(f"{system}-run{number}") for number in (1, 2, 3)] for system in ("dlscu", "dtsim")
    )
    yield (
        "dlscu-table1",
        sizes("DLS@CU Table 1: test sets", {f"sts2016/{name}": count for name, count in TEST_PAIRS.items()}),
    )

    scores = summary_table(evaluate(dlscu))
    yield (
        "dlscu-table2",
        replace(
            scores,
            title="DLS@CU Table 2: Pearson on STS 2016",
            rows=[*scores.rows, ["best score, published", *BEST_SYSTEM]],
        ),
    )

    ours = {row[0]: row for row in ablate(dlscu[0]).rows}
    rows = [row for name, published in ABLATION.items() for row in (ours[name], ["  published", *published])]
    yield (
        "dlscu-table3",
        Table("DLS@CU Table 3: each feature of run 1", ["Features", *scores.header[1:]], rows),
    )

    agreement = agreement_table(systems_of(dlscu, (), (), None))
    rows = [[*row, published] for row, published in zip(agreement.rows, AGREEMENT, strict=True)]
    yield (
        "dlscu-table4",
        Table(
            "DLS@CU Table 4: agreement between the runs",
            [*agreement.header, "Published"],
            rows,
            agreement.notes,
        ),
    )

    yield "dtsim-table1", sizes("DTSim Table 1: training data", TRAINING_PAIRS)
    yield "dtsim-table2", replace(summary_table(evaluate(dtsim)), title="DTSim Table 2: Pearson on STS 2016")


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("stsbench").setLevel(logging.INFO)
    for name, table in tables():
        write_text(Path(sys.argv[1], f"{name}.md"), as_markdown(table))
        write_text(Path(sys.argv[1], f"{name}.tex"), as_latex(table))
        print(as_markdown(table))
