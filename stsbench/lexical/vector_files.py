"""Read word vectors from where they come from: a word2vec or GloVe file, spaCy, or WordNet's glosses."""

import gzip
import json
import re
import tempfile
from itertools import chain
from pathlib import Path

import numpy as np

from stsbench.errors import UserError
from stsbench.folders import cache_folder
from stsbench.lexical.wordnet import glosses
from stsbench.resources.fetching import fetch
from stsbench.resources.sources import source_file

LSA_WIDTH = 300


def read_vectors(source: str) -> tuple[dict[str, int], np.ndarray]:
    """Each word's row, and the rows."""
    if source == "wordnet":
        return build_lsa(
            [" ".join([*gloss["lemmas"], gloss["definition"], *gloss["examples"]]) for gloss in glosses()]
        )
    if source == "en_core_web_lg":
        return _read_spacy(fetch(source) / "vocab")
    return _read_file(source_file(source))


def build_lsa(documents: list[str], width: int = LSA_WIDTH) -> tuple[dict[str, int], np.ndarray]:
    """A seeded LSA space with log-entropy weights, over the words that occur in three documents or more."""
    from gensim.corpora import Dictionary
    from gensim.matutils import corpus2csc
    from gensim.models import LogEntropyModel
    from gensim.models.lsimodel import stochastic_svd

    texts = [re.findall("[a-z]+", document.lower()) for document in documents]
    dictionary = Dictionary(texts)
    dictionary.filter_extremes(no_below=3, no_above=1.0, keep_n=None)
    counts = [dictionary.doc2bow(text) for text in texts]
    matrix = corpus2csc(LogEntropyModel(counts)[counts], len(dictionary), np.float32)
    vectors, _ = stochastic_svd(
        matrix, width, len(dictionary), extra_dims=50, power_iters=2, dtype=np.float32, random_seed=0
    )
    return dictionary.token2id, vectors


def _read_spacy(folder: Path) -> tuple[dict[str, int], np.ndarray]:
    import srsly
    from spacy.strings import get_string_id

    rows = srsly.read_msgpack(folder / "key2row")
    keys = {word: get_string_id(word) for word in json.loads((folder / "strings.json").read_bytes())}
    return {word: rows[key] for word, key in keys.items() if key in rows}, np.load(
        folder / "vectors", mmap_mode="r"
    )


def _read_file(path: Path) -> tuple[dict[str, int], np.ndarray]:
    """word2vec's text or binary format, or text without a header, as GloVe's and Baroni's are."""
    from gensim.models import KeyedVectors
    from gensim.utils import open as open_compressed

    try:
        with (
            open_compressed(str(path), "rb") as file,
            tempfile.TemporaryDirectory(dir=cache_folder()) as scratch,
        ):
            first, second = file.readline(1 << 20), file.readline(1 << 20)
            header = bool(re.fullmatch(rb"\d+\s\d+\s*", first))
            binary = header and not re.fullmatch(rb"\S+[ \t][-+.\deE \t]+\s*", second)
            readable = path
            if not binary and b"\t" in second:  # gensim splits at spaces only, and Baroni's file has tabs
                readable = Path(scratch, "vectors.txt")
                with readable.open("wb") as copy:
                    copy.writelines(line.replace(b"\t", b" ") for line in chain([first, second], file))
            vectors = KeyedVectors.load_word2vec_format(
                str(readable), binary=binary, no_header=not header, unicode_errors="replace"
            )
    except (ValueError, EOFError, TypeError, gzip.BadGzipFile) as error:
        raise UserError(
            f"{path} is not a word2vec or GloVe file (a word, then its numbers): {error}"
        ) from error
    return vectors.key_to_index, vectors.vectors
