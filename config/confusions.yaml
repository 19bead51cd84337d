# Do machines mishear as people do? 3,207 words in noise, each of which at least six listeners
# misheard alike: the English Consistent Confusion Corpus (Marxer, Barker, Cooke and Garcia
# Lecumberri 2016, CC BY 4.0). Get it from http://spandh.dcs.shef.ac.uk/confusion_corpus/ and
# unpack it as $data_dir/EnglishCCC_v1.2.
study: confusions
seed: 1
language: en

corpora:
  train: {format: librispeech, subset: train-clean-5}
  words: {format: english-confusions}
  pairs: {format: english-confusions, alternatives_from: confusion}

recognizers:
  triphone:
    corpus: train
    condition: multi
    training_snrs: [quiet, 10, 5, 0, -5]
    # Maskers of the corpus's three kinds, made afresh: its own recordings are the test's noise.
    training_signals:
      steady: [{noise: {type: speech-shaped, spectrum: train}}]
      modulated: [{noise: {type: speech-shaped, spectrum: train, modulation: speech, corpus: train, talkers: 3}}]
      babble: [{noise: {type: babble, corpus: train, talkers: 4}}]
    features: {mean_subtraction: talker}  # One word is too short to have a mean of its own.
    adaptation: none

experiments:
  # Which word was it?
  words:
    type: sentences
    corpus: words
    one_word: true
    vocabularies: [8000]
    noise: {type: premixed}
    snrs: [own]
    signals: {SSN: [noise], BMN3: [noise], BAB4: [noise]}
    signal_from: masker
    recognizers: [triphone]
    responses:
      - {path: $data_dir/EnglishCCC_v1.2, format: english-confusions}
    note: &accent >-
      The talkers are British, whereas the recognizers' training speech and dictionary are mostly
      American.

  # Was it the spoken word, or the listeners' commonest error?
  choices:
    type: closed-set
    corpus: pairs
    noise: {type: premixed}
    snrs: [own]
    signals:
      original: [noise]
      other-stretch: [{remix: {ramp_ms: 20}}]
      unmasked: [unmix]
    recognizers: [triphone]
    note: *accent
    analysis:
      by: [masker]
