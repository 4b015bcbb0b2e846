# A whole run in seconds, with no download: `stsbench run example`. Copy it to start your own.
description: A small run on bundled, model-labelled pairs, to show how a config is written

# What is measured on each pair. `stsbench list features` shows them all, with their settings.
features:
  - token_cosine
  - char_ngrams: {n: [3, 4]}

# The regressor from those measures to a score. `alpha: cv` chooses alpha by cross-validation.
model: {type: ridge, alpha: cv}

# Datasets by name or pattern (`stsbench list datasets`), or labelled files, relative to this file.
train:
  default:
    - {file: example/train.tsv, name: example/train, scale: [0, 5]}
test:
  - {file: example/test.tsv, name: example/test, scale: [0, 5]}
