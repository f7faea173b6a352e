#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# A -wrapper for GCC's offload compiler. It copies the device's assembly to
# $KEEP_ASSEMBLY, or links $USE_ASSEMBLY in its place.
set -euo pipefail

"$@"
[[ $1 == */lto1 ]] || exit 0
while [[ $1 != -o ]]; do shift; done
if [[ -v KEEP_ASSEMBLY ]]; then
  cp "$2" "$KEEP_ASSEMBLY"
else
  cp "$USE_ASSEMBLY" "$2"
fi
