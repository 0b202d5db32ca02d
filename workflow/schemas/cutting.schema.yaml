$schema: "https://json-schema.org/draft/2020-12/schema"
description: The cuts of a treebank's text, on each of `languages`, from `samples` samples of `labelled` sentences.
type: object
additionalProperties: false
required: [udpipe]
properties:
  udpipe:
    description: Sets of options for UDPipe's tokeniser, by name.
    type: object
    minProperties: 1
    propertyNames: {pattern: '^udpipe\w*$'}
    additionalProperties:
      type: object
      propertyNames: {pattern: '^\w+$'}
      additionalProperties: {type: number}
