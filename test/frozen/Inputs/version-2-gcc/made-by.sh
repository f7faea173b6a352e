#!/usr/bin/env bash
# The commands that made the files here, which are never made again. Only the
# unit's own assembly is kept, since a whole image holds GCC's libraries too.
set -euo pipefail

keep() {
  KEEP_ASSEMBLY=$PWD/$1 warpstack cc gcc-12 -O2 -fopenmp "${@:2}" -DMARK=2 \
    "-foffload-options=-wrapper $PWD/../swap-assembly.sh" regions.c -o regions
  rm regions
}
keep regions.ptx -foffload=nvptx-none
keep regions.gcn -foffload=amdgcn-amdhsa -foffload-options=-march=gfx906
sha256sum regions.{ptx,gcn} >checksums
