# Lay this over the `hillenbrand` study to add a hybrid, and three recognizers that never heard its
# syllables. It needs the `neural` extra.
#     snakemake --cores 2 --configfile config/hillenbrand.yaml config/hillenbrand-neural.yaml
corpora:
  sentences: {format: librispeech, subset: train-clean-5}

recognizers:
  triphone: {corpus: sentences, features: {mean_subtraction: talker}}  # As in librispeech.yaml.
  hybrid: {type: hybrid, corpus: train, condition: multi, training_snrs: [quiet, 10, 5, 0, -5, -10]}
  wav2vec2: {type: ctc, model: facebook/wav2vec2-base-960h}
  whisper: {type: whisper, model: openai/whisper-tiny}

experiments:
  phonemes:
    recognizers: [monophone, triphone, hybrid, wav2vec2, whisper]
