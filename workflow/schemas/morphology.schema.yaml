$schema: "https://json-schema.org/draft/2020-12/schema"
description: A treebank's other columns, on each of `languages`, from `samples` samples of `labelled` sentences.
type: object
additionalProperties: false
required: [predict]
properties:
  predict:
    type: array
    minItems: 1
    uniqueItems: true
    items: {enum: [upos, feats, lemma, xpos]}
  udpipe:
    description: Sets of options for UDPipe's tagger, by name.
    type: object
    propertyNames: {pattern: '^udpipe\w*$'}
    additionalProperties:
      type: object
      propertyNames: {pattern: '^\w+$'}
      additionalProperties: {type: [integer, string], pattern: '^\w+$'}
