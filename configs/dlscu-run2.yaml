description: DLS@CU run 2 (Sultan et al., 2016), all features, alpha 500
features:
  - alignment
  # A stand-in for Baroni's vectors. Its post-processing was chosen on 2015.
  - embedding: {vectors: en_core_web_lg, remove_mean: true, remove_components: 40, hash_unknown: true}
  - word_ngrams: {n: [1, 2, 3]}
  - char_ngrams: {n: [3, 4]}
  - soft_cardinality: {p: 1, bias: 0, alpha: 0.5, bias_sim: 0, alpha_sim: 0.5, q1: 2, q2: 4}
# The postediting subset has almost no low scores, so every model takes its scale from the default subset.
model: {type: ridge, alpha: 500, calibrate_on: default}
train:
  default: {include: ["sts201[2-5]/*"], exclude: [sts2013/fnwn]}
  sts2016/headlines: ["sts201[3-5]/headlines", sts2014/deft-news, sts2014/tweet-news, sts2012/smtnews]
  sts2016/postediting: [sts2013/smt, "sts2012/smteuroparl*", sts2012/smtnews]
test: [sts2016/*]
published:
  sts2016/answer-answer: 0.5599
  sts2016/headlines: 0.8033
  sts2016/plagiarism: 0.8123
  sts2016/postediting: 0.8442
  sts2016/question-question: 0.6423
  weighted_pearson: 0.7330
