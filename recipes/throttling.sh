#!/bin/sh
# sudo sh throttling.sh perf.data COMMAND...
# Records when cgroups hit cpu.max, which on a busy CPU looks like preemption. Needs perf and 64-bit Linux 5.7 or later.
# A cfs_rq is one cgroup's run queue on one CPU. Its throttle and unthrottle carry its address, since
# another CPU may unthrottle it. throttle_result follows each throttle, with 0 if quota came just in time.
set -eu
if [ $# -lt 2 ]; then echo "usage: sudo sh $0 perf.data COMMAND..." >&2; exit 2; fi
out=$1
shift
tracing=/sys/kernel/tracing
if [ ! -w $tracing/dynamic_events ]; then
  echo "$0: cannot write $tracing/dynamic_events. Run as root, with tracefs mounted." >&2
  exit 1
fi

remove_probes() {
  for event in throttle_cfs_rq throttle_result unthrottle_cfs_rq; do
    [ -d $tracing/events/throttling/$event ] || continue
    echo 0 >$tracing/events/throttling/$event/enable
    echo "-:throttling/$event" >>$tracing/dynamic_events
  done
}
trap remove_probes EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM
remove_probes # Those of a run that was killed outright.

# Only the plain name will do: a copy that the compiler named .isra.0 may take other arguments.
kprobe() {
  if ! grep -q " [tT] $3\$" /proc/kallsyms; then echo "$0: this kernel has no $3 to probe." >&2; exit 1; fi
  echo "$1:throttling/$2 $3 $4" >>$tracing/dynamic_events
}
kprobe p throttle_cfs_rq throttle_cfs_rq 'cfs_rq=$arg1:x64'
kprobe r throttle_result throttle_cfs_rq 'throttled=$retval:u8'
kprobe p unthrottle_cfs_rq unthrottle_cfs_rq 'cfs_rq=$arg1:x64'

perf record -a --all-cgroups -o "$out" -e 'throttling:*' \
  -e sched:sched_switch,sched:sched_waking,sched:sched_wakeup_new,sched:sched_migrate_task -- "$@"
