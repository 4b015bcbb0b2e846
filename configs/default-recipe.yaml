description: How the weights of `default` are made; `make default-model` runs it
features:
  - bi_encoder: {base: all-MiniLM-L6-v2, rank: 48, epochs: 2, learning_rate: 1.0e-3, batch_size: 32, seed: 0}
model: {type: mean}
train:
  default:
    include: ["sts201[2-5]/*"]
    exclude: ["sts2012/msr*", sts2013/smt]   # non-commercial licences
# `accurate` scores the training sets' unscored pairs, and this many pairs made from their sentences.
distil:
  teacher: accurate
  wordnet_examples: 18000
  neighbours: 24000
  minimal_pairs: 24000
  questions: 6000
test: [sts2016/*]
drop_overlap: sentences   # no 2016 sentence is trained or distilled on, scored or not
