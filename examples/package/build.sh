#!/usr/bin/env bash
# usage: build.sh FOLDER [OPTIONS FOR PACK...]
# Builds FOLDER/app, with images for three GPUs. Needs warpstack on PATH, and
# clang there or in CLANG. Then:
#   warpstack run --sim=sm_90 -- FOLDER/app squares
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
prefix=$(dirname "$(dirname "$(realpath "$(command -v warpstack)")")")
mkdir -p "${1:?name a folder to build in}"
cd "$1"
shift

for source in series totals; do
  compile=("${CLANG:-clang}" -O2 -nogpulib -emit-llvm -c "$here/$source.c")
  "${compile[@]}" --target=nvptx64-nvidia-cuda -march=sm_80 -o "$source.nv.bc"
  "${compile[@]}" --target=amdgcn-amd-amdhsa -mcpu=gfx90a -o "$source.amd.bc"
done

warpstack split --split=kernel -o kernels.table \
  series.nv.bc totals.nv.bc series.amd.bc totals.amd.bc
warpstack pack --arch=sm_80,sm_90,gfx90a -o kernels.o kernels.table "$@"

cc "$here/main.c" kernels.o -o app \
  -I"$prefix/include" -L"$prefix/lib" -Wl,-rpath,"$prefix/lib" -lwarpstack
