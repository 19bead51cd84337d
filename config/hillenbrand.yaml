# Twelve vowels from real talkers, heard by real listeners (Hillenbrand, Getty, Clark and Wheeler
# 1995). Unpack https://github.com/santiagobarreda/hillenbrand_et_al_1995 in $data_dir/hillenbrand.
study: hillenbrand
seed: 1
language: en

corpora:
  train: {format: hillenbrand, part: train}
  test: {format: hillenbrand, part: test}

recognizers:
  monophone:
    corpus: train
    condition: matched
    features:
      window: hann
      window_ms: 30
      spectrum: amplitude
      channels: 20
      energy: log
      mean_subtraction: none
    training: {context: monophone, gaussians_per_state: 8, rounds: 4, passes: 4}

experiments:
  phonemes:
    type: closed-set
    corpus: test
    snrs: [quiet, 10, 0, -10]
    signals: [original, resynthesized]
    noise: {type: speech-shaped, spectrum: train, level: rms}
    recognizers: [monophone]
    responses:
      - path: $data_dir/hillenbrand
        format: hillenbrand
    analysis:
      by: [group]
