# Repackages the archive. tools/release builds it with rattler-build, and sets the two variables.
package:
  name: smemlint
  version: ${{ env.get("SMEMLINT_VERSION") }}

source:
  path: ${{ env.get("SMEMLINT_UNPACKED") }}
  use_gitignore: false

build:
  script: cp -R bin lib share "$PREFIX"
  dynamic_linking:
    binary_relocation: false
  prefix_detection:
    ignore: true

requirements:
  run:
    - __glibc >=2.28

tests:
  - script: smemlint --version

about:
  summary: A static analyzer for CUDA shared memory
