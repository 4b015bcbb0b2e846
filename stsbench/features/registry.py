"""Features by name. Another package adds its own under the entry-point group `stsbench.features`."""

from importlib.metadata import EntryPoint, entry_points

from stsbench.features.base import Feature

GROUP = "stsbench.features"
# Modules are imported on demand: the default scorer should not wait for the 2016 systems' libraries.
_BUILT_IN = {
    "token_cosine": "overlap:TokenCosine",
    "alignment": "alignment:Alignment",
    "embedding": "embedding:Embedding",
    "word_ngrams": "overlap:WordNgrams",
    "char_ngrams": "overlap:CharNgrams",
    "soft_cardinality": "soft_cardinality:SoftCardinality",
    "optimal_word_alignment": "word_methods:OptimalWordAlignment",
    "optimal_chunk_alignment": "chunk_methods:OptimalChunkAlignment",
    "similarity_matrix": "word_methods:SimilarityMatrix",
    "chunk_relation_score": "chunk_methods:ChunkRelationScore",
    "resultant_vectors": "embedding:ResultantVectors",
    "word_class_alignment": "word_methods:WordClassAlignment",
    "noun_verb_product": "word_methods:NounVerbProduct",
    "count_differences": "counts:CountDifferences",
    "modifier_presence": "counts:ModifierPresence",
    "overlap_and_bleu": "overlap:OverlapAndBleu",
    "chunk_relation_shares": "chunk_methods:ChunkRelationShares",
    "antonym_presence": "word_methods:AntonymPresence",
    "encoder_cosine": "encoders:EncoderCosine",
    "bi_encoder": "encoders:BiEncoder",
    "cross_encoder": "encoders:CrossEncoder",
}


def feature_names() -> list[str]:
    return [*_BUILT_IN, *sorted(entry_points(group=GROUP).names - _BUILT_IN.keys())]


def feature_class(name: str) -> type[Feature] | None:
    if name in _BUILT_IN:
        return EntryPoint(name, f"stsbench.features.{_BUILT_IN[name]}", GROUP).load()
    return next((entry.load() for entry in entry_points(group=GROUP, name=name)), None)
