$schema: "https://json-schema.org/draft/2020-12/schema"
description: Dependency trees, on each of `languages`, from `samples` samples of `labelled` sentences.
type: object
additionalProperties: false
required: [held_out, methods]
properties:
  held_out: {type: integer, minimum: 1}
  methods:
    description: Changes to the parser, by name. `prgraph` is the one that the others are compared with.
    type: object
    required: [prgraph]
    propertyNames: {pattern: '^(?!udpipe)\w+$'}
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        raw_text: {type: boolean}
        raw_tokens: {type: integer, minimum: 0}
        graph_strength: {type: number, minimum: 0}
  curve:
    type: object
    additionalProperties: false
    required: [languages, labelled]
    properties:
      languages: {type: array, uniqueItems: true, items: {type: string}}
      labelled: {type: array, uniqueItems: true, items: {type: integer, minimum: 1}}
  udpipe:
    description: Sets of options for UDPipe's tagger and parser, by name.
    type: object
    propertyNames: {pattern: '^udpipe\w*$'}
    additionalProperties:
      type: object
      required: [tagger, parser]
      propertyNames: {enum: [tagger, parser]}
      additionalProperties:
        type: object
        propertyNames: {pattern: '^\w+$'}
        additionalProperties: {type: [number, string], pattern: '^\w+$'}
