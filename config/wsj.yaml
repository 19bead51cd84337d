# "Experiments on context awareness and phone error propagation in human and machine speech
# recognition" (Juneja and Hasegawa-Johnson), on your copies of TIMIT in $data_dir/timit and of
# WSJ0 and WSJ1 in $data_dir/wsj. The model follows Vertanen's HTK recipe, as the paper's did.
study: wsj
seed: 1
language: en

corpora:
  timit: {format: timit, set: train}
  # With WSJ0 alone, use `si84` and 8 Gaussians per state.
  train: {format: wsj, set: si284}
  nov92: {format: wsj, set: nov92-5k}
  # A null-grammar corpus from `misheard record` can take Nov'92's place in the noise study below:
  # recorded: {format: table, path: collected/wsj/recordings/corpus.tsv}

recognizers:
  triphone:
    corpus: train
    seed_corpus: timit
    features: &features {window_ms: 25, channels: 26, energy: c0, mean_subtraction: utterance}
    training:
      states: 20000 # out of reach, so that the two thresholds decide
      min_gain: 750
      min_state_frames: 200
      gaussians_per_state: 16
      silence_factor: 2
      variance_floor: 0.01
      beam: 250
      rounds: 4
      held_out: 0.03
    decoding: {beam: 200, max_active: 10000}
  monophone:
    corpus: train
    seed_corpus: timit
    features: *features
    training: {context: monophone, gaussians_per_state: 16, rounds: 2, held_out: 0.03}

experiments:
  # Section 3.1's control: Nov'92 5K in quiet, with the corpus's bigram and with a null grammar.
  nov92-bigram:
    <<: &control
      type: sentences
      corpus: nov92
      snrs: [quiet]
      vocabularies: [5000]
      vocabulary_files: {5000: corpus}
      analysis: {published: nov92}
    bigram: corpus
    recognizers:
      # HTK adds its insertion penalty of -4, where this one is subtracted.
      triphone: {decoding: {scale: 15, word_penalty: 4, beam: 350, max_active: 30000}}
  nov92-null-grammar:
    <<: *control
    recognizers: [triphone]

  null-grammar:
    type: sentences
    # For a recorded corpus: `corpus: recorded`, `design: assigned`, and 1000 among the vocabularies.
    corpus: nov92
    design: crossed
    snrs: [quiet, 20, 10, 0, -10]
    # A vocabulary holds every test word, and Nov'92 has more than 1,000 different ones.
    vocabularies: [2000, 4000, 8000]
    noise: {type: white}
    recognizers:
      triphone:
      monophone: {vocabularies: [2000]}
    analysis:
      published: null-grammar
