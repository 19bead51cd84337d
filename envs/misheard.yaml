# From a checkout: micromamba create --file envs/misheard.yaml
name: misheard
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  # Snakemake is not on conda-forge, so the package and its dependencies come through pip.
  - pip:
      - --editable ..[neural]
