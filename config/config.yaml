# The demo: both papers' experiments on SYNTHETIC speech from espeak-ng. It needs no corpus and no
# network. Its figures show that the pipeline works, and say nothing about real speech.
study: demo
seed: 1
language: en

corpora:
  sentences-train: {format: synthetic-sentences, part: train}
  sentences-test: {format: synthetic-sentences, part: test, sentences: 25}
  logatomes-train: {format: synthetic-logatomes, part: train}
  logatomes-test: {format: synthetic-logatomes, part: test}

recognizers:
  triphone:
    corpus: sentences-train
    training: {rounds: 2}
  monophone:
    corpus: sentences-train
    training: {context: monophone, gaussians: 600, rounds: 1}
  logatomes:
    corpus: logatomes-train
    condition: matched
    features:
      window: hann
      window_ms: 30
      spectrum: amplitude
      channels: 20
      energy: log
      mean_subtraction: none
    training: {context: monophone, gaussians_per_state: 8, seed_passes: 8, rounds: 2, passes: 4}

experiments:
  null-grammar:
    type: sentences
    corpus: sentences-test
    design: assigned
    snrs: [quiet, 20, 10, 0, -10]
    vocabularies: [1000, 2000, 4000, 8000]
    noise: {type: white}
    recognizers:
      triphone:
      monophone: {vocabularies: [1000]}
    analysis:
      published: null-grammar
  phonemes:
    type: closed-set
    corpus: logatomes-test
    snrs: [quiet, 10, 0, -10]
    signals: [original, resynthesized]
    noise: {type: speech-shaped, spectrum: logatomes-train}
    recognizers:
      monophone: {recognizer: logatomes}
    analysis:
      by: [sex, style]
      published: logatomes
