# Does a recognizer predict listeners' thresholds? Twelve listeners chose among 16 French consonants
# on adaptive tracks, in steady and in modulated noise (Osses and Varnet 2024).
# Clone https://github.com/LeoVarnet/fastACI into $data_dir. Its data are under CC BY-NC 4.0, and
# are not for commercial use.
study: intellitest
seed: 1
language: fr

corpora:
  tokens: {format: intellitest}

recognizers:
  monophone:
    corpus: tokens
    predicts_listeners: true
    training_draws: 40
    # Chosen by the recognizer's own accuracy, in other noise: see docs/results.md.
    features: {window_ms: 16}
    training: {gaussians_per_state: 4, seed_passes: 4, rounds: 2, passes: 3}

experiments:
  consonants:
    type: closed-set
    corpus: tokens
    snrs: [0, -5, -10, -15, -20, -25, -30, -35]
    draws: 8
    noise:
      type: recording
      path: $data_dir/fastACI/Stimuli/Intellitest/LTASS_noise_Intellitest.wav
      level: rms
      hold: masker
      lead_ms: 500
      tail_ms: 500
      ramp_ms: 50
    signals:
      steady: [noise]
      modulated: [{noise: {modulation_hz: 8}}]
    recognizers: [monophone]
    responses:
      - {path: $data_dir/fastACI, format: intellitest}
