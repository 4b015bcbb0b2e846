"""Each feature against a value worked out by hand or by another library."""

import gzip
from math import sqrt

import pytest
from pytest import approx

from support import feature_values, write

# cos(dog, cat) = 0.6, cos(dog, wolf) = 0.96, cos(cat, wolf) = 0.8, cos(bark, howl) = 0.8
VECTORS = (
    "dog 1 0 0 0\ncat 0.6 0.8 0 0\nwolf 0.96 0.28 0 0\nbark 0 0 1 0\nhowl 0 0 0.8 0.6\nhot 0 "
    "0 0 1\ncold 0 0 0 1\n"
)
CLOSE = {"abs": 2e-3}  # vectors are stored in half precision


@pytest.fixture
def words(need):
    need("wordnet")
    return {"vectors": str(write("vectors.txt", VECTORS))}


@pytest.fixture
def chunks(words, lexicons):
    return words


def test_token_cosine():
    assert feature_values("token_cosine", "a b c d", "a b B") == approx([2 / sqrt(12)])


def test_word_ngrams_are_of_lemmas():
    assert feature_values("word_ngrams", "the dogs//dog bark loudly .", "the dog bark") == approx(
        [6 / 7, 4 / 5, 2 / 3]
    )


def test_char_ngrams():
    assert feature_values("char_ngrams", "Abcde", "abcdx") == approx([2 / 3, 1 / 2])


def test_soft_cardinality():
    # Bigram Dice of abc and abd is 1/2. |A|' = 1, |B|' = 2, |A ∪ B|' = 2/3 + 2/3 + 1, so |A ∩ B|' = 2/3.
    assert feature_values("soft_cardinality", "abc", "abd xy", q1=2, q2=2) == approx([(2 / 3) / 1.5])


def test_soft_cardinality_parameters():
    # sim(abc, abde) = (1 + 1) / 3, sim(abc, abc) = 3 / 2, sim(abde, abde) = 4 / 3, each squared.
    a, b, union = 1 / 2.25, 9 / 16, 1 / (2.25 + 4 / 9) + 1 / (16 / 9 + 4 / 9)
    settings = {"p": 2, "bias": 0.1, "alpha": 0.75, "bias_sim": 1, "alpha_sim": 1, "q1": 2, "q2": 2}
    assert feature_values("soft_cardinality", "abc", "abde", **settings) == approx(
        [(a + b - union + 0.1) / (0.75 * b + 0.25 * a)]
    )


def test_alignment_counts_content_words(lexicons):
    assert feature_values("alignment", "the car hit a tree", "the automobile hit a fence today") == approx(
        [4 / 7]
    )


def test_embedding_sums_content_lemmas():
    vectors = str(write("vectors.txt", VECTORS))
    assert feature_values("embedding", "the dogs//dog bark", "a cat", vectors=vectors) == approx(
        [0.6 / sqrt(2)], **CLOSE
    )


def test_embedding_post_processing():
    # Less their mean (2, 2), these are (±2, ±0.5) and (0, ∓1), and the top component is the first axis.
    vectors = str(write("vectors.txt", "p 4 2.5\nq 0 2.5\nr 2 1\n"))
    assert feature_values("embedding", "p", "q", vectors=vectors, remove_mean=True) == approx([-3.75 / 4.25])
    assert feature_values(
        "embedding", "p", "q", vectors=vectors, remove_mean=True, remove_components=1
    ) == approx([1])


def test_unknown_words_match_themselves_only_when_hashed():
    vectors = str(write("vectors.txt", VECTORS))
    assert feature_values("embedding", "zzz", "the zzz", vectors=vectors) == [0]
    assert feature_values("embedding", "zzz", "the zzz", vectors=vectors, hash_unknown=True) == approx([1])


@pytest.mark.parametrize(
    "form", ["word2vec.txt", "word2vec.bin", "word2vec.bin.gz", "baroni.txt", "glove.txt.gz"]
)
def test_vector_formats(form):
    from gensim.models import KeyedVectors

    if form.startswith("word2vec"):
        vectors = KeyedVectors(2)
        vectors.add_vectors(["dog", "cat"], [[1, 0], [0.6, 0.8]])
        vectors.save_word2vec_format(form, binary=".bin" in form)
    else:
        write(form, VECTORS.replace(" ", "\t") if form == "baroni.txt" else gzip.compress(VECTORS.encode()))
    assert feature_values("embedding", "dog", "cat", vectors=form) == approx([0.6], **CLOSE)


def test_group_1_alignment_is_optimal_and_thresholded(words):
    # Greedy would take dog–wolf (0.96) and leave cat–dog (0.6); here the sum is 1 + 0.8.
    assert feature_values(
        "optimal_word_alignment", "dog cat bark", "wolf dog", models={"m": words}
    ) == approx([2 * 1.8 / 5], **CLOSE)
    assert feature_values("optimal_word_alignment", "dog", "cat", models={"m": words}, threshold=0.7) == [0]


def test_synonyms_score_1_and_antonyms_0(words):
    assert feature_values("optimal_word_alignment", "car", "automobile", models={"m": words}) == [1]
    assert feature_values("optimal_word_alignment", "hot/JJ", "cold/JJ", models={"m": words}) == [0]


def test_a_missing_word_falls_back_to_its_lemma_and_then_a_synonym(words):
    for missing in ("dogs//dog", "pawl"):  # WordNet has a pawl as a kind of "dog"
        assert feature_values("optimal_word_alignment", missing, "cat", models={"m": words}) == approx(
            [0.6], **CLOSE
        )


def test_ppdb_2_scores_are_scaled_by_the_highest(words):
    rules = [
        ("wibble", "wobble", "3.0"),
        ("foo", "baz", "5.0"),
        ("foo bar", "baz", "9.0"),
        ("quux", "corge", "NA"),
    ]
    lines = "".join(
        f"[NN] ||| {a} ||| {b} ||| PPDB2.0Score={score} Abstract=0 ||| 0-0 ||| Equivalence\n"
        for a, b, score in rules
    )
    models = {"m": {"ppdb": str(write("ppdb-2.0.gz", gzip.compress(lines.encode())))}}
    assert feature_values("optimal_word_alignment", "wobble", "wibble", models=models) == approx([0.6])
    assert feature_values("optimal_word_alignment", "quux", "corge", models=models) == approx([0.9])


def test_group_2_chunk_alignment(chunks):
    first, second = "The/DT dog barks/VBZ/bark ./.", "The/DT wolf howls/VBZ/howl in/IN the/DT night ./."
    assert feature_values("optimal_chunk_alignment", first, second, words=chunks) == approx(
        [2 * (0.96 + 0.8) / 5], **CLOSE
    )


def test_group_2_names_and_acronyms_are_equivalent(chunks):
    for first, second in (
        ("Ada/NNP//B-PERSON King/NNP//I-PERSON Noel/NNP//I-PERSON", "Ada/NNP//B-PERSON"),
        ("the/DT UN/NNP", "the/DT United/NNP Nations/NNPS"),
    ):
        assert feature_values("optimal_chunk_alignment", first, second, words=chunks) == [1]


def test_group_3_similarity_matrix(words):
    assert feature_values(
        "similarity_matrix", "dog wolf dog", "dog cat bark", models={"m": words}, threshold=0.9
    ) == approx([1.96 / sqrt(6)], **CLOSE)


RELATED = (
    "The/DT black/JJ dog barks/VBZ/bark",
    "The/DT dog barks/VBZ/bark in/IN the/DT night",
)  # SPE1 4, EQUI 5, NOALI


def test_group_4_relation_score(chunks):
    assert feature_values("chunk_relation_score", *RELATED, words=chunks) == approx([9 / 15])


def test_group_5_resultant_vectors(words):
    assert feature_values("resultant_vectors", "the dog bark", "cat howl", models={"m": words}) == approx(
        [1.4 / 2], **CLOSE
    )


def test_groups_6_and_7_word_classes(words):
    pair = ("dog bark/VB big/JJ two/CD", "cat howl/VB large/JJ loudly/RB 2/CD")
    assert feature_values("word_class_alignment", *pair, words=words) == approx([0.6, 0.8, 1, 0, 1], **CLOSE)
    assert feature_values("noun_verb_product", *pair, words=words) == approx([0.48], **CLOSE)


def test_group_8_count_differences():
    assert feature_values("count_differences", "big/JJ dog cat cow run/VB", "dog run/VB") == approx(
        [3 / 7, 1, 0, 2 / 4, 0]
    )


def test_group_9_modifier_presence():
    assert feature_values("modifier_presence", "big/JJ dog", "run/VB fast/RB") == [1, 0, 0, 1]


def test_group_10_overlap_and_bleu(words):
    from nltk.translate.bleu_score import sentence_bleu

    first, second = "we saw the old red car", "we saw the old red automobile today"
    bleu = (
        sentence_bleu([first.split()], second.split()) + sentence_bleu([second.split()], first.split())
    ) / 2
    assert feature_values("overlap_and_bleu", first, second) == approx([10 / 11, 8 / 11, bleu])


def test_group_11_relation_shares(chunks):
    assert feature_values("chunk_relation_shares", *RELATED, words=chunks) == approx(
        [1 / 3, 0, 1 / 3, 0, 0, 0, 1 / 3]
    )


def test_group_12_antonym_presence(words):
    assert feature_values("antonym_presence", "hot/JJ tea", "cold/JJ milk") == [1]
    assert feature_values("antonym_presence", "hot/JJ tea", "warm/JJ milk") == [0]


def test_lsa_is_seeded_and_groups_topics():
    from stsbench.lexical.vector_files import build_lsa
    from stsbench.lexical.vectors import cosine

    documents = [
        "dog bark",
        "dog wolf bark",
        "wolf bark",
        "dog wolf",
        "tea cup",
        "tea pot cup",
        "pot cup",
        "tea pot",
    ]
    rows, vectors = build_lsa(documents, 2)
    assert (build_lsa(documents, 2)[1] == vectors).all()
    assert [cosine(vectors[rows["dog"]], vectors[rows[other]]) for other in ("wolf", "tea")] == approx(
        [1, 0], abs=1e-3
    )
