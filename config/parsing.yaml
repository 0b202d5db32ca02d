# Dependency trees from 100 sentences, beside UDPipe 1. docs/results.md has the protocol.
name: parsing
languages: [da, el, gd, nl_ud, tr, af, ga]
labelled: 100
samples: 2
methods: []
parsing:
  held_out: 400
  methods:
    no_raw_text: {raw_text: false}
    supervised: {raw_tokens: 0}
    prgraph: {}
    with_graph: {graph_strength: 0.1}
  # The default and UDPipe, on one sample of each other size.
  curve: {languages: [da, nl_ud, tr], labelled: [25, 50, 200, 400]}
  udpipe:
    udpipe:
      # As in morphology.yaml.
      tagger:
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
      # A little better than its defaults on Afrikaans and Irish. More iterations, the static oracle, the swap
      # system and our word vectors were worse.
      parser: {hidden_layer: 100, l2: 0.2}
