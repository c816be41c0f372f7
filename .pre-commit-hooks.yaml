- id: smemlint
  name: smemlint
  description: Finds bank conflicts, races and missing barriers in CUDA shared memory. Needs smemlint on PATH.
  entry: smemlint --with-includers
  language: system
  files: \.(cu|cuh|h|hpp|inc|inl|cpp|cc)$
  require_serial: true
