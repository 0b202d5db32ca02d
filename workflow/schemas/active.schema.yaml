$schema: "https://json-schema.org/draft/2020-12/schema"
description: A simulation of the labelling loop. docs/workflow.md explains each key.
type: object
additionalProperties: false
required: [batch, budgets]
properties:
  batch: {type: integer, minimum: 1}
  sentences: {type: integer, minimum: 2}
  budgets:
    type: object
    required: [random_sentences]
    propertyNames: {enum: [random_sentences, random_tokens, chosen_sentences, chosen_tokens]}
    additionalProperties: {type: array, minItems: 1, uniqueItems: true, items: {type: integer, minimum: 10}}
