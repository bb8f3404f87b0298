#!/usr/bin/env bash
# Gradescope runs this once, with a network, to build the autograder's image.
set -euo pipefail
# shellcheck source=/dev/null
. "${AUTOGRADER:-/autograder}/source/settings.sh"

if ! command -v curl >/dev/null; then
  apt-get update
  apt-get install -y curl ca-certificates
fi
mkdir -p "$CRIB_CACHE"
curl -fsSL --retry 3 "https://go.dev/dl/$GO_VERSION.linux-amd64.tar.gz" | tar -xz -C "$CRIB_CACHE"
chmod +x "$AUTOGRADER/source/crib"

# This compiles all that an answer may import, and fails unless the worked answers earn full marks.
crib gradescope-run "${TASK[@]}"
