description: The task's baseline, the cosine of token sets
preprocess: {verbatim_corpora: true}   # the official figure counts a curly quote as a difference
features: [token_cosine]
model: {type: mean}   # five times the cosine
test: [sts2016/*]
published:
  sts2016/answer-answer: 0.41133
  sts2016/headlines: 0.54073
  sts2016/plagiarism: 0.69601
  sts2016/postediting: 0.82615
  sts2016/question-question: 0.03844
  weighted_pearson: 0.51334
