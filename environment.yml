name: prgraph
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - numpy=2.4
  - scipy
  - numba
  - pandas
  - matplotlib-base
  - nltk_data
  - nltk>=3.9
  - pip
