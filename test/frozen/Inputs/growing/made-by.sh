#!/usr/bin/env bash
# The commands that made the files here, whose stacks grow. They are never made
# again.
set -euo pipefail

source=../version-2/kernels.c
warpstack cc clang-19 -Os --target=nvptx64-nvidia-cuda -march=sm_80 -nogpulib -S \
  $source -o kernels.ptx
warpstack cc clang-19 -Os --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib \
  $source -o kernels.hsaco
chmod -x kernels.hsaco
sha256sum kernels.{ptx,hsaco} >checksums
