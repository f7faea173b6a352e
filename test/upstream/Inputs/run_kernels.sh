#!/usr/bin/env bash
# usage: run_kernels.sh BUILD SOURCE OUTPUT COMPILER FLAGS...
# Builds the kernels of a source that includes kernels.h, and compares their
# results on the simulator with the host's.
set -euo pipefail
build=$1 source=$2 output=$3
include=-I$(dirname "$0")/../../differential/Inputs
case $SIMULATED_ARCH in
sm_*) target=(--target=nvptx64-nvidia-cuda "-march=$SIMULATED_ARCH" -S) ;;
*) target=(--target=amdgcn-amd-amdhsa "-mcpu=$SIMULATED_ARCH") ;;
esac
warpstack cc --frame-threshold=0 "${@:4}" -w "${target[@]}" -nogpulib \
  -ffreestanding "$include" "$source" -o "$output.image"
gcc -w "$include" "-I$build/include" "$source" -o "$output" \
  "-L$build/lib" -lwarpstack "-Wl,-rpath,$build/lib"
WARPSTACK_HARDWARE_STACK_SIZE=${WARPSTACK_HARDWARE_STACK_SIZE:-32K} \
  timeout 60 warpstack run "--sim=$SIMULATED_ARCH" --stack-size=1M \
  -- "$output" "$output.image" | tee "$output.results"
grep -q ' passed$' "$output.results" && ! grep -q FAILED "$output.results"
