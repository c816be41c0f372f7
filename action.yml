name: smemlint
description: Finds bank conflicts, races and missing barriers in CUDA shared memory, with no GPU.
inputs:
  archive:
    description: The URL or the path of a smemlint archive (.tar.gz), as tools/release makes it.
    required: true
  sha256:
    description: The archive's SHA-256, which is checked if it is given.
    default: ""
  arguments:
    description: >-
      The arguments for smemlint, separated by white space. If empty, the action only puts smemlint on the PATH of the
      later steps.
    default: --format github .
runs:
  using: composite
  steps:
    - shell: bash
      env:
        ARCHIVE: ${{ inputs.archive }}
        SHA256: ${{ inputs.sha256 }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh"'
