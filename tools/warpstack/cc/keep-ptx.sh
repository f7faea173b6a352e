#!/bin/sh
# Stands in for ptxas and nvlink in a device link, which can pass no option to
# ptxas. With -lineinfo a cubin keeps its PTX, which `warpstack inspect` and the
# simulator read. The link's own command line says where the real tools are.
set -eu
tool=${0##*/}
folder=$(sed -zn 's/^--ptxas-path=//p' "/proc/$PPID/cmdline" | tr -d '\0')
case "$tool $* " in
nvlink* | *" -g "*) exec "$folder/$tool" "$@" ;;
*) exec "$folder/$tool" "$@" -lineinfo ;;
esac
