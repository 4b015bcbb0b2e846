"""Print the figures of the chunker and both aligners. Develop with --split train."""

import argparse
import json
import re
from collections import Counter
from itertools import accumulate, pairwise

from stsbench.alignment.chunks import Chunked
from stsbench.alignment.relations import relate_chunks
from stsbench.features.alignment import Alignment
from stsbench.features.word_models import WORD2VEC
from stsbench.lexical.similarity import relations, word_similarity, words_of
from stsbench.resources.fetching import fetch
from stsbench.text import chunker
from stsbench.text.annotate import annotate

ISTS_SETS = ("headlines", "images", "answers-students")
_MARKS = set(".,:'`?;\"-")


def f1(system, gold):
    return 2 * len(system & gold) / (len(system) + len(gold))


def word_aligner(split):
    """F1 on Edinburgh++: sure links, all tokens, pooled over the file."""
    rows = json.loads((fetch("edinburgh") / f"gold.{split}.sure.json").read_bytes())
    sides = [annotate([row[side].split() for row in rows]) for side in ("source", "target")]
    aligner = Alignment()
    system = {
        (number, f"{i}-{j}")
        for number, pair in enumerate(zip(*sides, strict=True))
        for i, j in aligner.links(*pair)
    }
    return f1(
        system, {(number, link) for number, row in enumerate(rows) for link in row["sureAlign"].split()}
    )


def conll_chunker(split):
    """Phrase F1 on CoNLL-2000, with spaCy's tags."""
    sentences, gold = chunker.read_conll(split)

    def spans(labelled):
        return {
            (number, kind, *tokens)
            for number, labels in enumerate(labelled)
            for kind, tokens in chunker.phrases(labels)
            if kind
        }

    return f1(spans(map(chunker.conll_labels, sentences)), spans(gold))


def read_ists(split, name):
    """Both sides' sentences in their gold chunks, and each pair's gold links."""
    (alignments,) = fetch("ists").glob(f"{split}/*/*.{name}.wa")
    sides = []
    for side in ("sent1", "sent2"):
        lines = alignments.with_suffix(f".{side}.chunk.txt").read_text("utf-8", "replace").strip().split("\n")
        chunks = [[part.split() for part in re.split(r"[\[\]]", line) if part.strip()] for line in lines]
        sentences = annotate([[word for chunk in row for word in chunk] for row in chunks], "entities")
        bounds = [pairwise([0, *accumulate(map(len, row))]) for row in chunks]
        sides.append(
            [
                Chunked(sentence, [list(range(*span)) for span in spans])
                for sentence, spans in zip(sentences, bounds, strict=True)
            ]
        )
    gold = []
    for block in re.findall(
        "<alignment>(.*?)</alignment>", alignments.read_text("utf-8", "replace"), re.DOTALL
    ):
        links = [
            [field.strip() for field in line.split("//")[:3]]
            for line in block.strip().split("\n")
            if line.strip()
        ]
        gold.append(
            [
                (*([int(token) - 1 for token in side.split()] for side in tokens.split("<==>")), label, score)
                for tokens, label, score in links
            ]
        )
    return list(zip(*sides, strict=True)), gold


def token_links(pairs, links_by_pair):
    """Each linked token pair's weight (1 / the larger fan-out), tags and score."""
    found = {}
    for number, ((a, b), links) in enumerate(zip(pairs, links_by_pair, strict=True)):
        for left, right, label, score in links:
            for i in (i for i in left if i >= 0 and "".join(a.sentence.words[i : i + 1]) not in _MARKS):
                for j in (j for j in right if j >= 0 and "".join(b.sentence.words[j : j + 1]) not in _MARKS):
                    found[number, i, j] = (set(label.split("_")), 0.0 if score == "NIL" else float(score))
    out_of, into = Counter((n, i) for n, i, _ in found), Counter((n, j) for n, _, j in found)
    return {(n, i, j): (1 / max(out_of[n, i], into[n, j]), *found[n, i, j]) for n, i, j in found}


def ists_f1(system, gold):
    """The task's alignment F1, and its type + score F1."""

    def agreement(ours, theirs):
        return len(ours[1] & theirs[1]) / len(ours[1] | theirs[1]) * (1 - abs(ours[2] - theirs[2]) / 5)

    def share(links, others, credit):
        matched = sum(link[0] * credit(link, others[key]) for key, link in links.items() if key in others)
        return matched / sum(link[0] for link in links.values())

    both = [
        (share(system, gold, credit), share(gold, system, credit)) for credit in (lambda *_: 1, agreement)
    ]
    return [2 * precision * recall / (precision + recall) for precision, recall in both]


def chunk_aligner(pairs, gold):
    system = []
    for a, b in pairs:
        words = words_of(a.sentence), words_of(b.sentence)
        known = relations(*words)
        links = relate_chunks(a, b, word_similarity(WORD2VEC).matrix(*words, known), known)
        system.append(
            [(a.chunks[x], b.chunks[y], label, score) for x, y, label, score in links if label != "NOALI"]
        )
    return ists_f1(token_links(pairs, system), token_links(pairs, gold))


def chunk_agreement(pairs):
    """F1 of the chunker's chunks against the gold ones."""
    sides = list(enumerate(side for pair in pairs for side in pair))
    system = {(number, *chunk) for number, side in sides for chunk in chunker.chunk(side.sentence)}
    return f1(system, {(number, *chunk) for number, side in sides for chunk in side.chunks})


def figures(split):
    found = {
        "Edinburgh++ word alignment F1": word_aligner(split),
        "CoNLL-2000 chunk F1": conll_chunker(split),
    }
    by_set = {}
    for name in ISTS_SETS:
        pairs, gold = read_ists(split, name)
        by_set[name] = [chunk_agreement(pairs), *chunk_aligner(pairs, gold)]
    for place, title in enumerate(("iSTS chunk F1", "iSTS alignment F1", "iSTS type + score F1")):
        found |= {f"{title}, {name}": values[place] for name, values in by_set.items()}
        found[f"{title}, mean"] = sum(values[place] for values in by_set.values()) / len(by_set)
    return found


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["train", "test"], default="test")
    for title, value in figures(parser.parse_args().split).items():
        print(f"{title:42}{value:.4f}")
