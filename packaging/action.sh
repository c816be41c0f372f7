#!/usr/bin/env bash
# The step of the GitHub Action. action.yml says what ARCHIVE, SHA256 and ARGUMENTS hold.
set -euo pipefail

fail() {
  echo "::error::$1"
  exit 2
}

folder=$(mktemp --directory "$RUNNER_TEMP/smemlint.XXXXXX")
archive=${ARCHIVE-}
if [[ $archive == *://* ]]; then
  archive=$folder/archive.tar.gz
  curl --fail --silent --show-error --location --output "$archive" --url "${ARCHIVE-}" || fail "cannot download the archive"
fi
[[ -f $archive ]] || fail "the input 'archive' names no file"
if [[ -n $SHA256 ]]; then
  read -r actual _ < <(sha256sum <"$archive")
  [[ $actual == "${SHA256,,}" ]] || fail "the archive's SHA-256 is $actual, and not that of the input 'sha256'"
fi
tar --extract --file "$archive" --directory "$folder" --strip-components 1 || fail "cannot unpack the archive"
echo "$folder/bin" >>"$GITHUB_PATH"

# With no delimiter, read takes all lines and then fails at the end of the text.
read -r -d '' -a arguments <<<"${ARGUMENTS-}" || true
((${#arguments[@]} == 0)) || exec "$folder/bin/smemlint" "${arguments[@]}"
