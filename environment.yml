# micromamba, mamba or conda: create -f environment.yml, from this folder.
name: prgraph
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - numpy=2.4
  - scipy=1.17
  - numba=0.68
  - scikit-learn=1.9
  - pandas=3.0
  # The bytes of the published figures depend on these: drawing, text, fonts in PDF, and compression.
  - matplotlib-base=3.11.2
  - freetype=2.14.3
  - libraqm=0.11.0
  - libharfbuzz=14.6.0
  - fonttools=4.67.0
  - pillow=12.3.0
  - libzlib=1.3.2
  - zlib-ng=2.3.3
  # Eight of the ten corpora. They are read as plain files, without the nltk package.
  - nltk_data
  - pip
  - pip:
      - snakemake-executor-plugin-cluster-generic==1.0.*
      - snakemake-executor-plugin-slurm==2.8.*
      - ufal.udpipe==1.4.0.1
      - -e .[test]
