#!/usr/bin/env bash
# usage: check_cache.sh PLUGIN COMMAND...
# The command must compile through ccache, with the warpstack in ./copy.
set -euxo pipefail
plugin=$1
shift
command=("$@")
CCACHE_DIR=$(mktemp -d cache.XXXXXX)
export CCACHE_DIR=$PWD/$CCACHE_DIR

expect() {
  ccache --zero-stats
  "${command[@]}" -c unit.c
  ccache --print-stats | grep -E "^$1\s+1$"
}

cat >unit.c <<'END'
#ifdef __NVPTX__
#include "device.h"
#endif
int main(void) {
#pragma omp target
  ;
}
END
echo 'typedef int Old;' >device.h
# ccache distrusts files that are as new as the compile.
touch -d '1 hour ago' unit.c device.h
expect cache_miss
expect '(direct|preprocessed)_cache_hit'

for file in copy/lib/warpstack/*/"$plugin"; do
  cp "$file" changed && echo >>changed && mv changed "$file"
done
expect cache_miss

# GCC's devices get the host's text.
if [[ $plugin == Warpstack* ]]; then
  echo 'typedef int New;' >device.h
  expect cache_miss
fi
