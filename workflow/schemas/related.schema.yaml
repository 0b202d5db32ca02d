$schema: "https://json-schema.org/draft/2020-12/schema"
description: A related language's treebank, for each of `languages`, with `samples` samples of each size.
type: object
additionalProperties: false
required: [held_out, labelled, relatives]
properties:
  held_out: {type: integer, minimum: 1}
  labelled: {type: array, minItems: 1, uniqueItems: true, items: {type: integer, minimum: 0}}
  relatives:
    description: The treebank that each language borrows from.
    type: object
    additionalProperties: {type: string}
  trees:
    description: The languages whose first samples teach features and trees too.
    type: array
    items: {type: string}
