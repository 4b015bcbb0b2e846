import pytest

from stsbench.config.schema import Preprocess
from stsbench.text.annotate import annotate
from stsbench.text.preprocess import preprocess, replace_words, split_hyphens, word_map

from support import tagged, write_pairs


@pytest.fixture
def links(cli, lexicons):
    def align(first, second):
        return set(cli("align", "-i", write_pairs("pair.tsv", [(first, second)]), "--tokenized").out.split())

    return align


@pytest.mark.parametrize(
    ("first", "second", "present", "absent"),
    [
        ("the red car stopped", "then the red car left", "0-1 1-2 2-3", ""),
        ("a well-known singer", "one well known singer", "1-1 1-2", ""),
        ("The United Nations met", "The UN met", "1-1 2-1", ""),
        ("Timothy Doyle spoke", "Yesterday Doyle spoke", "1-1", ""),
        ("He was awarded a prize", "He received a prize", "2-1", ""),
        ("the goverment fell", "a government fell", "1-1", ""),
        ("the lamp fell", "a lamb fell", "", "1-1"),  # both are correctly spelled
        ("He has 3 sons", "She raised 4 boys", "", "2-2"),
        ("He has 3 sons", "She raised three boys", "2-2", ""),
        # The agent of a passive is the subject of the active, so the second "dogs" is the partner.
        ("Some dogs chased a cat", "Near dogs , the cat was chased by big dogs", "1-9 2-6 4-4", "1-1"),
        ("the sun is hot and bright today", "ships sail across oceans to the east", "", "0-5"),
    ],
)
def test_the_cascade(links, first, second, present, absent):
    found = links(first, second)
    assert found >= set(present.split())
    assert found.isdisjoint(absent.split())


def test_align_prints_a_line_for_every_pair(cli, lexicons):
    pairs = write_pairs("pairs.tsv", [("Dogs bark.", "Dogs bark."), ("Only one side.", ""), ("tea", "moon")])
    assert cli("align", "-i", pairs).out == "0-0 1-1 2-2\n\n\n"


@pytest.mark.parametrize(
    ("first", "second", "link"),
    [
        ("The car stopped.", "The automobile stopped.", "[The car] <=> [The automobile] EQUI 5"),
        ("Prices are rising.", "Prices are falling.", "[are rising] <=> [are falling] OPPO 4"),
        ("A black dog is sleeping.", "A dog is sleeping.", "[A black dog] <=> [A dog] SPE1 4"),
        ("An animal is eating.", "A horse is eating.", "[An animal] <=> [A horse] SPE2 4"),
        ("They saw 12 birds.", "They saw 30 birds.", "[12 birds] <=> [30 birds] SIMI 3"),
        ("A dog sleeps in the garden.", "A dog sleeps.", "[in the garden] <=> - NOALI 0"),
    ],
)
def test_chunk_relations(cli, lexicons, first, second, link):
    assert link in cli(
        "align", "--chunks", "-i", write_pairs("pair.tsv", [(first, second)])
    ).out.strip().split("\t")


def test_hyphens_stay_in_verbs_and_after_prefixes():
    sentence = tagged("well-known/JJ co-author video-gamed/VBD al-Qaeda/NNP")
    assert split_hyphens(sentence).split() == ["well", "known", "co-author", "video-gamed", "al-Qaeda"]


def test_a_config_extends_the_normalising_map():
    normal = word_map(Preprocess(normalise_words=True, extra_words={"NYC": "New York"}))
    assert replace_words(["Up 5% or 3 PCT in nyc, not pctx"], normal) == [
        "Up 5 percent or 3 percent in New York , not pctx"
    ]


def test_preprocessing_annotates_the_rewritten_text(annotator):
    settings = Preprocess(split_hyphens=True, normalise_words=True)
    (sentence,) = preprocess(["A long-term anti-war loan at 5%"], settings, annotate).values()
    assert sentence.words == ["A", "long", "term", "anti-war", "loan", "at", "5", "percent"]
