# Features, lemmas and words from 100 sentences, beside UDPipe 1. docs/results.md has the protocol.
name: morphology
languages: [af, da, el, ga, tr]
labelled: 100
samples: 3
methods: []
morphology:
  predict: [upos, feats, lemma]
  # The options of UDPipe's tagger. The table takes the best of these for each language and measure.
  udpipe:
    # One model for tags and one for lemmas, as in its released models.
    udpipe:
      <<: &two_models
        models: 2
        iterations: 10
        templates_1: tagger
        guesser_prefixes_max_1: 0
        provide_lemma_1: 0
        templates_2: lemmatizer
        guesser_prefixes_max_2: 4
        use_xpostag_2: 0
        use_feats_2: 0
        provide_xpostag_2: 0
        provide_feats_2: 0
        guesser_enrich_dictionary: 6
      guesser_suffix_rules: 8
      use_lemma_1: 0
    # The best that we found for Turkish.
    udpipe_with_lemmas:
      <<: *two_models
      guesser_suffix_rules_1: 6
      guesser_suffix_rules_2: 4
      use_lemma_1: 1
      use_xpostag_1: 0
      provide_xpostag_1: 0
