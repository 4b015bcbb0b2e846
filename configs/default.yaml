description: The default scorer; ready at install, and fast
features:
  # MiniLM with the shipped adapter and head. The other settings apply only when you train.
  - bi_encoder: {base: all-MiniLM-L6-v2, start: shipped, epochs: 3, learning_rate: 3.0e-4}
model: {type: mean}
# To fine-tune on your own pairs, copy this file under a new name and name your labelled files:
# train: [{file: train.tsv, scale: [0, 5]}]
# test: [{file: held-out.tsv, scale: [0, 5]}]
test: [sts2016/*]
