"""Which dependency relations play the same part, in spaCy's English labels."""

from collections import defaultdict

from stsbench.text.sentence import Sentence

# "child:nsubj" is a word's subject, and "parent:nsubj" the word that it is the subject of.
# Each group lists how a word may reach one and the same partner.
_SAME_PART = [
    "child:nsubj child:agent parent:acl parent:relcl child:poss",  # a verb's doer
    "child:dobj child:nsubjpass child:ccomp child:xcomp parent:acl parent:relcl parent:amod",  # its object
    "child:dative child:prep child:nsubjpass child:dobj",
    "child:amod child:predicate child:relcl child:acl child:compound child:appos",  # a noun's description
    "child:poss child:compound child:nmod child:prep child:amod",
    "child:advmod child:prep child:npadvmod child:amod",
    "child:conj parent:conj child:advcl child:appos parent:appos",
    "child:aux child:auxpass",
]


def _equivalents() -> dict[str, set[str]]:
    table = defaultdict(set)
    for group in _SAME_PART:
        mirrored = group.replace("child:", "^").replace("parent:", "child:").replace("^", "parent:")
        for roles in (group.split(), mirrored.split()):
            for role in roles:
                table[role].update(roles)
    return dict(table)


_EQUIVALENT = _equivalents()


def equivalent(first: str, second: str) -> bool:
    return first == second or second in _EQUIVALENT.get(first, ())


def contexts(sentence: Sentence) -> list[list[tuple[int, str]]]:
    """Each token's parents and children, with their roles. It also sees past prepositions and copulas."""
    found: list[list[tuple[int, str]]] = [[] for _ in sentence.words]

    def connect(parent: int, child: int, relation: str) -> None:
        found[parent].append((child, f"child:{relation}"))
        found[child].append((parent, f"parent:{relation}"))

    for token, (head, relation) in enumerate(zip(sentence.heads, sentence.relations, strict=True)):
        if head == token:
            continue
        connect(head, token, relation)
        if relation == "pobj" and sentence.heads[head] != head:
            connect(sentence.heads[head], token, sentence.relations[head])
        elif relation in ("acomp", "attr"):
            for subject in sentence.children[head]:
                if sentence.relations[subject] == "nsubj":
                    connect(subject, token, "predicate")
    return found
