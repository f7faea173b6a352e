#!/usr/bin/env bash
# The commands that made the files here. They stand for what users have already
# built, so they are never made again: a new version gets a new folder.
set -euo pipefail

nvidia=(--target=nvptx64-nvidia-cuda -march=sm_80 -nogpulib)
amd=(--target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib)
warpstack cc clang-19 -O2 "${nvidia[@]}" -S kernels.c -o kernels.ptx
warpstack cc clang-19 -O2 "${amd[@]}" kernels.c -o kernels.hsaco
warpstack cc clang-19 -Os "${nvidia[@]}" -DFILES -S kernels.c -o files.ptx
warpstack cc clang-19 -Os "${amd[@]}" -DFILES kernels.c -o files.hsaco
warpstack pack kernels.ptx kernels.hsaco -o kernels.o
warpstack pack files.ptx files.hsaco -o files.pkg
rm files.ptx files.hsaco
chmod -x kernels.hsaco
sha256sum kernels.{ptx,hsaco,o} files.pkg >checksums
