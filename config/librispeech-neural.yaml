# Lay this over the `librispeech` study to add today's recognizers. It needs the `neural` extra.
#     snakemake --cores 2 --configfile config/librispeech.yaml config/librispeech-neural.yaml
recognizers:
  wav2vec2: {type: ctc, model: facebook/wav2vec2-base-960h}
  wav2vec2-free: {type: ctc, model: facebook/wav2vec2-base-960h, grammar: free}
  whisper: {type: whisper, model: openai/whisper-tiny}

experiments:
  null-grammar:
    recognizers:
      wav2vec2:
      wav2vec2-free:
      whisper:
