# "Phoneme Confusions in Human and Automatic Speech Recognition" (Meyer, Wächter, Brand and
# Kollmeier), on your copy of the Oldenburg logatome corpus in $data_dir/ollo.
study: ollo
seed: 1
language: de

corpora:
  # The test talkers are the first man and woman of each dialect. To choose others, give both
  # corpora the same `test_speakers`.
  train: {format: ollo, part: train}
  test: {format: ollo, part: test}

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
    noise: {type: speech-shaped, spectrum: train}
    recognizers: [monophone]
    listening:
      # One repetition of 150 logatomes from ten talkers: the paper's 1,500 tokens.
      where: {repetition: 1}
      conditions:
        - {signal: resynthesized, snr: 0}
        - {signal: original, snr: -10}
    analysis:
      by: [dialect]
      published: logatomes
      contrasts:
        machine against listeners on originals:
          of: {responder: monophone, snr: -10}
          against: &originals {responder: listeners, snr: -10}
        machine against listeners on resynthesis:
          of: &machine {responder: monophone, snr: 0}
          against: &resynthesis {responder: listeners, snr: 0, signal: resynthesized}
        resynthesis against originals:
          of: *resynthesis
          against: *originals
      attributions:
        features or classifier:
          machine: *machine
          original: *originals
          resynthesized: *resynthesis
