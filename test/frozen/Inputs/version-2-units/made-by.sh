#!/usr/bin/env bash
# The commands that made the files here, before stacks could grow. They are never
# made again.
set -euo pipefail

for unit in caller callee; do
  flags=(-O2 -nogpulib "-D${unit^^}" -S units.c)
  warpstack cc clang-19 --target=nvptx64-nvidia-cuda -march=sm_80 "${flags[@]}" \
    -o "$unit.ptx"
  warpstack cc clang-19 --target=amdgcn-amd-amdhsa -mcpu=gfx90a "${flags[@]}" \
    -o "$unit.gcn"
done
sha256sum calle{r,e}.{ptx,gcn} >checksums
