#!/usr/bin/env bash
# Gradescope runs this once, when it builds the autograder's image.
set -euo pipefail
declare -r root="${AUTOGRADER:-/autograder}"

# A zip may lose the permission to run. Running it now fails the build if the binary does not suit the image.
chmod +x "$root/source/mipsmaze"
"$root/source/mipsmaze" --version
