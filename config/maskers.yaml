# Hillenbrand's vowels in steady noise, modulated noise, babble and a church. The impulse response
# is OpenAIR's of St Margaret's Church, York (CC BY 4.0); any other will do.
study: maskers

corpora:
  train: {format: hillenbrand, part: train}
  test: {format: hillenbrand, part: test}

recognizers:
  matched: {corpus: train, condition: matched}
  quiet-trained: {corpus: train}

experiments:
  vowels:
    type: closed-set
    corpus: test
    snrs: [quiet, 15, 10, 5, 0, -5, -10, -15, -20]
    noise: {type: speech-shaped, spectrum: train}
    signals:
      steady: [noise]
      dips: [{noise: {modulation_hz: 8, modulation_depth: 0.8}}]
      babble: [{noise: {type: babble, corpus: train, talkers: 6}}]
      church: [{room: {path: $data_dir/rooms/church.wav}}, noise]
    recognizers: [matched, quiet-trained]
