# The oldest JAX that xla_lite supports.
name: xla_lite_oldest_jax
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - jax=0.10.2
  - jaxlib=0.10.2=cpu*
  - ml_dtypes
  - python-flatbuffers
  - pytest
  - cloudpickle
  - pip
