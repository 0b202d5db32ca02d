# Tokens and sentences of running text from 100 sentences, beside UDPipe 1. docs/results.md has the protocol.
name: cutting
languages: [af, el, ga, tr]
labelled: 100
samples: 3
methods: []
cutting:
  # The options of UDPipe's tokeniser. The table takes the best of these for each language and measure.
  # An epoch is 10,000 segments, or some 25 passes over 100 sentences. On Irish, F1 levels off after two.
  udpipe:
    udpipe: {epochs: 5}
    udpipe_quick: {epochs: 2, batch_size: 25, learning_rate: 0.01, learning_rate_final: 0.005}
