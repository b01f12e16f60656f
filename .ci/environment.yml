# Python for the linters, the checkers and the benchmark, with the newest JAX that xla_lite
# supports. The build needs none of it.
name: xla_lite_python
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - mypy=1.20.0
  - ruff=0.16.9
  - pip
  - pip:
      - jax==0.12.2
      - flax==0.12.12
      - optax==0.2.9
      - flatbuffers
      - pytest
      - cloudpickle
      - scipy
