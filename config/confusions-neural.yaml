# Lay this over the `confusions` study to add the neural recognizers. It needs the `neural` extra.
#     snakemake --cores 2 --configfile config/confusions.yaml config/confusions-neural.yaml
recognizers:
  hybrid:
    type: hybrid
    corpus: train
    condition: multi
    training_snrs: [quiet, 10, 5, 0, -5]
    training_signals:
      steady: [{noise: {type: speech-shaped, spectrum: train}}]
      modulated: [{noise: {type: speech-shaped, spectrum: train, modulation: speech, corpus: train, talkers: 3}}]
      babble: [{noise: {type: babble, corpus: train, talkers: 4}}]
  wav2vec2: {type: ctc, model: facebook/wav2vec2-base-960h}
  whisper: {type: whisper, model: openai/whisper-tiny}

experiments:
  words:
    recognizers: [triphone, hybrid, wav2vec2, whisper]
  choices:
    recognizers: [triphone, hybrid, wav2vec2, whisper]
