description: A fine-tuned cross-encoder; the most accurate scorer, and the teacher of `default`
features:
  - cross_encoder: {base: nli-deberta-v3-small, epochs: 4, learning_rate: 6.0e-5, batch_size: 32, seed: 0}
  - encoder_cosine: {base: all-MiniLM-L6-v2}
# Fixed weights, chosen on 2015. A fitted regressor would trust the cross-encoder too much,
# since it would see it only on the pairs that it was tuned on.
model:
  type: mean
  weights: {cross_encoder: 0.8, encoder_cosine: 0.2}
train:
  default:
    include: ["sts201[2-5]/*"]
    # Microsoft's and the LDC's licences are non-commercial, and this run teaches the shipped weights.
    exclude: ["sts2012/msr*", sts2013/smt]
test: [sts2016/*]
drop_overlap: sentences   # no 2016 sentence is trained on, scored or not
