#!/usr/bin/env bash
# usage: passes_on_schedules.sh PROGRAM
# As passes_on_device.sh, under each of 20 seeds, every other with weak memory.
set -euo pipefail
for seed in {1..20}; do
  GPUSIM_SEED=$seed GPUSIM_WEAK_MEMORY=$((seed % 2)) \
    bash "$(dirname "$0")/../../Inputs/passes_on_device.sh" "$@"
done
