# The CPU environment, with Detectron2 ready built. docs/install.md has those for Python 3.14 and CUDA.
name: textdet2
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - detectron2=0.6=cpu*
  - pip>=25.1  # `make env` installs the rest with it, from pyproject.toml
