# Lay this over the `confusions` study to add the neural recognizers. It needs the `neural` extra.
#     snakemake --cores 2 --configfile config/confusions.yaml config/confusions-neural.yaml
recognizers:
  wav2vec2: {type: ctc, model: facebook/wav2vec2-base-960h}
  whisper: {type: whisper, model: openai/whisper-tiny}

experiments:
  words:
    recognizers: [triphone, wav2vec2, whisper]
  choices:
    recognizers: [triphone, wav2vec2, whisper]
