#!/usr/bin/env bash
# usage: passes_on_device.sh [RUN OPTIONS] PROGRAM
# The program must print only "ok", from a run that launched kernels on the
# simulator. Its counters are left in PROGRAM.json.
set -euo pipefail
program=${*: -1}
if ! output=$(timeout 300 env LD_PRELOAD="${SANITIZER_LIBRARY:-}" \
  warpstack run --sim="${SIMULATED_ARCH:-sm_80}" \
  --stats "$program.json" "${@:1:$#-1}" -- "$program") || [[ $output != ok ]]; then
  echo "expected ok and success, got: $output" >&2
  exit 1
fi
python3 -S "$(dirname "$0")/expect_stats.py" "$program.json" 'launches > 0'
