"""Word and chunk links for a user's pairs."""

from collections.abc import Iterable, Iterator
from functools import partial

from stsbench.alignment.chunks import Chunked
from stsbench.config.schema import Preprocess
from stsbench.datasets.normalise import Pair, normalise
from stsbench.features.alignment import Alignment
from stsbench.features.base import Batch
from stsbench.features.chunk_methods import chunk_links_in, chunks_in
from stsbench.features.word_models import WORD2VEC
from stsbench.pipeline.workers import chunked, parallel_map
from stsbench.text.annotate import Depth, annotate

# Links number the tokens of whole texts, so long ones cannot go in pieces, and cost grows with the square.
MAX_ALIGN_CHARACTERS = 5000


def align(pairs: Iterable[Pair], tokenized: bool, chunks: bool, jobs: int | None) -> Iterator[str]:
    """A line for each pair. A pair with an empty text has an empty one."""
    for lines in parallel_map(partial(_align_chunk, tokenized, chunks), chunked(pairs), jobs, threads=False):
        yield from lines


def _align_chunk(tokenized: bool, chunks: bool, pairs: list[Pair]) -> list[str]:
    filled = [pair for pair in dict.fromkeys(pairs) if all(map(normalise, pair))]
    texts = list(dict.fromkeys(text for pair in filled for text in pair))
    # The user's own tokens keep their numbers, whatever normalising makes of each.
    inputs = [
        [normalise(token) or "_" for token in text.split(" ") if token] if tokenized else normalise(text)
        for text in texts
    ]
    depth: Depth = "entities" if chunks else "dependencies"
    batch = Batch(
        filled, Preprocess(), depth, annotations=dict(zip(texts, annotate(inputs, depth), strict=True))
    )
    lines = dict(zip(filled, _chunk_lines(batch) if chunks else _word_lines(batch), strict=True))
    return [lines.get(pair, "") for pair in pairs]


def _word_lines(batch: Batch) -> list[str]:
    return [" ".join(f"{i}-{j}" for i, j in matches.links) for matches in Alignment().matches(batch)]


def _chunk_lines(batch: Batch) -> list[str]:
    def show(side: Chunked, chunk: int | None) -> str:
        return "-" if chunk is None else f"[{side.text(chunk)}]"

    return [
        "\t".join(
            f"{show(a, link.first)} <=> {show(b, link.second)} {link.label} {link.score}" for link in links
        )
        for (a, b), links in zip(batch.shared(chunks_in), batch.shared(chunk_links_in, WORD2VEC), strict=True)
    ]
