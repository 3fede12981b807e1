#!/bin/bash
# bash record-overhead.sh [ROUNDS]     As root, with perfloupe on the PATH.
# Times three workloads alone and under each preset. Prints: preset, workload, microseconds.
set -eu
if [ "${1:-}" = --workloads ]; then
  timed() {
    local start=${EPOCHREALTIME//[.,]/}
    "${@:2}" >/dev/null
    echo "$PRESET $1 $((${EPOCHREALTIME//[.,]/} - start))"
  }
  timed computing sha256sum zeros
  timed system-calls dd if=/dev/zero of=/dev/null bs=1 count=50000 status=none
  timed switches perf bench sched pipe -l 5000
  exit
fi

self=$(realpath "$0")
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"
head -c 8M /dev/zero >zeros
declare -A command=([none]=$(printf 'bash %q --workloads' "$self"))
for preset in cpu locks everything; do
  command[$preset]=$(perfloupe record --print --preset $preset -- bash "$self" --workloads)
done
# In turns, so that a drift of the machine falls on all alike.
for _ in $(seq "${1:-5}"); do
  for preset in none cpu locks everything; do PRESET=$preset sh -c "${command[$preset]}"; done
done
