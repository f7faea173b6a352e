#!/usr/bin/env bash
# usage: demo.sh BUILD OUTPUT
# The steps of scripts/demo, with the build in BUILD and new files in OUTPUT.
set -euo pipefail
PATH=$(realpath "$1")/bin:$(realpath "$1")/compilers:$PATH
build=$1 out=$2 examples=$(dirname "$0")
mkdir -p "$out"

step() { printf '\n== %s\n' "$*"; }
show() { echo "\$ $*" && "$@" 2>&1; }
show_failure() {
  if (show "$@") 2>/dev/null; then
    echo "That should have failed." >&2
    exit 1
  fi
}

to_ptx=(clang -O2 -gline-tables-only --target=nvptx64-nvidia-cuda
  -march=sm_80 -nogpulib -S "$examples/launch-api/median.c"
  -o "$out/median.ptx")

step "Stock Clang refuses a kernel with a variable-length array"
show_failure "${to_ptx[@]}"

step "With warpstack it compiles"
show warpstack cc "${to_ptx[@]}" -Rpass=warpstack

step "The entry takes three more arguments, and finds each thread's stack"
sed -n '/\.entry median/,/^)/p; /warpstack entry/,/}/p' "$out/median.ptx"

step "Its tag tells any runtime what it needs"
grep '__warpstack_tag_median\[' "$out/median.ptx"
show warpstack inspect "$out/median.ptx"

step "It runs through the launch API, here on the simulator"
show gcc "$examples/launch-api/main.c" -I "$build/include" -L "$build/lib" \
  -lwarpstack "-Wl,-rpath,$(realpath "$build")/lib" -o "$out/launch"
show warpstack run --sim -- "$out/launch" "$out/median.ptx" 20

openmp=(clang -O2 -gline-tables-only -fopenmp --offload-arch=sm_80
  "$examples/openmp/median.c" -o "$out/median")
step "So does an OpenMP program, with the stock libomptarget"
if reason=$(warpstack flags "${openmp[@]}" 2>&1); then
  show warpstack cc "${openmp[@]}"
  show warpstack run --sim -- "$out/median" 20
else
  echo "Skipped. $reason"
fi

step "A stack that is too small gives a message, never corruption"
show_failure warpstack run --sim --stack-size 1K -- \
  "$out/launch" "$out/median.ptx" 200
