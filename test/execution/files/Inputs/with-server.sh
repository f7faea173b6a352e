#!/usr/bin/env bash
# usage: with-server.sh ROOT COMMAND...
# Runs the command with a gpu_fs_server of its own, which must stop cleanly.
set -euo pipefail
folder=$(mktemp -d)
export WARPSTACK_FS_SOCKET=$folder/socket
coproc { exec gpu_fs_server --root "$1" --socket "$WARPSTACK_FS_SOCKET"; }
server=$!
read -r _ <&"${COPROC[0]}"
status=0
"${@:2}" || status=$?
kill -TERM "$server"
wait "$server"
rmdir "$folder"
exit "$status"
