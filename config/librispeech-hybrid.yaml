# Lay this over the `librispeech` study to add a neural hybrid that is trained in noise. It needs
# the `neural` extra.
#     snakemake --cores 2 --configfile config/librispeech.yaml config/librispeech-hybrid.yaml
recognizers:
  hybrid:
    type: hybrid
    corpus: train
    condition: multi
    training_snrs: [quiet, 30, 25, 20, 15, 10, 5, 0, -5]

experiments:
  null-grammar:
    recognizers:
      hybrid:
