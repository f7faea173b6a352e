#!/usr/bin/env bash
# usage: assemble.sh CUDA_ROOT FILE.ptx
set -euo pipefail
for arch in sm_80 sm_90; do
  "$1/bin/ptxas" --compile-only "-arch=$arch" "$2" -o "$2.$arch.o"
done
