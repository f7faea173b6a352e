#!/usr/bin/env bash
# usage: emit.sh CUDA_ROOT OUTPUT COMMAND...
# Links a program and prints the PTX of its own code, once ptxas has taken it.
set -euo pipefail
cuda=$1 output=$2
shift 2
"$@" -save-temps=obj -o "$output"
if [[ $cuda != none ]]; then
  bash "$(dirname "$0")/../../Inputs/assemble.sh" "$cuda" \
    "$output.xnvptx-none.mkoffload.o"
fi
cat "$output.xnvptx-none.mkoffload.s"
