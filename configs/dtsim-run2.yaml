description: DTSim run 2 (Banjade et al., 2016), with features selected by correlation
preprocess: {split_hyphens: true, normalise_words: true}
features:   # in the order of section 3.3
  - optimal_word_alignment:
      threshold: 0.5
      # Stand-ins. To use an original, put its file here, as in {ppdb: ppdb-2.0-xl-lexical.gz}.
      models: &models
        word2vec: &word2vec {vectors: word2vec_sample}
        glove: &glove {vectors: en_core_web_lg, remove_mean: true, remove_components: 10}
        lsa: &lsa {vectors: wordnet}
        ppdb: {ppdb: ppdb}
  - optimal_chunk_alignment: {words: *word2vec, word_threshold: 0.5, chunk_threshold: 0.6}
  - similarity_matrix: {models: *models, threshold: 0.8}
  - chunk_relation_score: {words: *word2vec}
  - resultant_vectors: {models: {word2vec: *word2vec, glove: *glove, lsa: *lsa}}
  - word_class_alignment: {words: *word2vec}
  - noun_verb_product: {words: *word2vec}
  - count_differences
  - modifier_presence
  - overlap_and_bleu
  - chunk_relation_shares: {words: *word2vec}
  - antonym_presence
model:
  type: svr   # RBF, with Weka's defaults: c 1, epsilon 0.1, gamma 1 / columns
  select: correlation
train:
  default:   # Table 1
    - sts2012/smtnews
    - sts2014/headlines
    - sts2015/headlines
    - sts2014/deft-forum
    - sts2014/deft-news
    - sts2015/answers-forums
    - sts2015/answers-students
    - sts2015/belief
test: [sts2016/*]
published:
  sts2016/answer-answer: 0.550
  sts2016/headlines: 0.795
  sts2016/plagiarism: 0.828
  sts2016/postediting: 0.815
  sts2016/question-question: 0.608
  weighted_pearson: 0.720
  cv10_pearson: 0.773
