# The null-grammar noise study on your copy of TIMIT (LDC93S1) in $data_dir/timit, tested on the
# core test set.
study: timit
seed: 1
language: en

corpora:
  train: {format: timit, set: train}
  test: {format: timit, set: core}

recognizers:
  triphone:
    corpus: train
    seed_corpus: train
    training: {states: 1200, gaussians: 8000}
  monophone:
    corpus: train
    seed_corpus: train
    training: {context: monophone, gaussians: 1000, rounds: 2}

experiments:
  null-grammar:
    type: sentences
    corpus: test
    design: crossed
    snrs: [quiet, 20, 10, 0, -10]
    vocabularies: [1000, 2000, 4000, 8000]
    noise: {type: white}
    recognizers:
      triphone:
      monophone: {vocabularies: [1000]}
    analysis:
      published: null-grammar
