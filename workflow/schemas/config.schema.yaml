$schema: "https://json-schema.org/draft/2020-12/schema"
description: A run of the workflow. docs/workflow.md explains each key, and prgraph/base/settings.py checks parameters.
type: object
additionalProperties: false
required: [name, languages]

$defs:
  name: {type: string, pattern: "^[A-Za-z0-9_]+$"}
  names: {type: array, minItems: 1, uniqueItems: true, items: {$ref: "#/$defs/name"}}
  count: {type: integer, minimum: 1}
  files: {type: array, minItems: 1, items: {type: string}}
  setting: {enum: [transductive, inductive]}
  regularizers:
    type: array
    items:
      type: object
      additionalProperties: false
      required: [path]
      properties:
        path: {type: string}
        weight: {type: number, minimum: 0}
        options: {type: object}

properties:
  name: {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9_-]*$", not: {const: published}}
  languages: {$ref: "#/$defs/names"}
  labelled: {$ref: "#/$defs/count", default: 100}
  samples: {$ref: "#/$defs/count", default: 2}
  seed: {type: integer, minimum: 0, maximum: 4294967295, default: 0}
  methods: {type: array, uniqueItems: true, items: {$ref: "#/$defs/name"}, default: [gp, gp_crf, crf, joint]}
  settings: {type: array, minItems: 1, uniqueItems: true, items: {$ref: "#/$defs/setting"}, default: [transductive]}
  max_sentences: {type: [integer, "null"], minimum: 2, default: null}
  mirror: {type: [string, "null"], default: null}
  threads: {$ref: "#/$defs/count", default: 1}
  tolerance: {type: number, minimum: 0, default: 0.5}
  corpora:
    type: object
    default: {}
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [files]
      properties:
        files: {$ref: "#/$defs/files"}
        test: {$ref: "#/$defs/files"}
        title: {type: string, minLength: 1}
        format: {type: string}
        encoding: {type: string}
        token_column: {type: [string, integer]}
        tag_column: {type: [string, integer]}
        lexicon: {type: string}
        vectors: {type: string}
        column: {enum: [upos, xpos], default: upos}
        universal: {type: boolean, default: false}
  parameters:
    type: object
    default: {}
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties:
      type: object
      properties:
        regularizers: {$ref: "#/$defs/regularizers"}
  experiments:
    type: object
    default: {}
    propertyNames:
      $ref: "#/$defs/name"
      not: {enum: [errors, experiments, corpora, timings, convergence]}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [methods, vary]
      properties:
        methods: {$ref: "#/$defs/names"}
        languages: {$ref: "#/$defs/names"}
        samples: {$ref: "#/$defs/count"}
        setting: {$ref: "#/$defs/setting"}
        cross_validate: {type: boolean}
        vary:
          type: object
          additionalProperties: {type: array, minItems: 1, uniqueItems: true}
          properties:
            labelled: {type: array, minItems: 1, uniqueItems: true, items: {$ref: "#/$defs/count"}}
            sentences: {type: array, minItems: 1, uniqueItems: true, items: {$ref: "#/$defs/count"}}
            regularizers: {type: array, minItems: 1, uniqueItems: true, items: {$ref: "#/$defs/regularizers"}}
  active: {$ref: active.schema.yaml}
  morphology: {$ref: morphology.schema.yaml}
  cutting: {$ref: cutting.schema.yaml}
  parsing: {$ref: parsing.schema.yaml}
  related: {$ref: related.schema.yaml}
  neighbourhood:
    type: [object, "null"]
    default: null
    additionalProperties: false
    required: [language]
    properties:
      language: {$ref: "#/$defs/name"}
      word: {type: string}
