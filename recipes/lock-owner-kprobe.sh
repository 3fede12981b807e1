#!/bin/sh
# sudo sh lock-owner-kprobe.sh perf.data COMMAND...
# Records lock waits and their owners with perf. Needs 64-bit Linux 5.19 or later, not PREEMPT_RT.
# Each *_owner event comes just before its thread's contention_begin, with the word that points to
# the owner's task_struct. task_addr follows each sched_switch, with that of the task that left.
set -eu
if [ $# -lt 2 ]; then echo "usage: sudo sh $0 perf.data COMMAND..." >&2; exit 2; fi
out=$1
shift
# There a mutex and an rwsem are built on an rtmutex, whose owner's offset depends on the config.
case $(uname -v) in *PREEMPT_RT*)
  echo "$0: this is a PREEMPT_RT kernel, whose locks keep their owners elsewhere. Record without them:" >&2
  echo "  perf record -a -e 'lock:contention_*,sched:sched_switch,sched:sched_waking' -- COMMAND" >&2
  exit 1
  ;;
esac
tracing=/sys/kernel/tracing
if [ ! -w $tracing/dynamic_events ]; then
  echo "$0: cannot write $tracing/dynamic_events. Run as root, with tracefs mounted." >&2
  exit 1
fi

remove_probes() {
  for event in mutex_owner read_owner write_owner task_addr; do
    [ -d $tracing/events/owner/$event ] || continue
    echo 0 >$tracing/events/owner/$event/enable
    echo "-:owner/$event" >>$tracing/dynamic_events
  done
}
trap remove_probes EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM
remove_probes # Those of a run that was killed outright.

# The compiler may have added .isra.0 or .constprop.0 to a function's name.
kprobe() {
  symbol=$(awk -v f="^$2([.](isra|constprop)[.][0-9]+)*\$" '$3 ~ f { print $3; exit }' /proc/kallsyms)
  if [ -z "$symbol" ]; then echo "$0: this kernel has no $2 to probe." >&2; exit 1; fi
  echo "p:owner/$1 $symbol $3" >>$tracing/dynamic_events
}
kprobe mutex_owner __mutex_lock 'lock=$arg1:x64 word=+0($arg1):x64'
kprobe read_owner rwsem_down_read_slowpath 'lock=$arg1:x64 word=+8($arg1):x64'
kprobe write_owner rwsem_down_write_slowpath 'lock=$arg1:x64 word=+8($arg1):x64'
kprobe task_addr finish_task_switch 'prev=$arg1:x64'

perf record -a -o "$out" -e 'owner:*,lock:contention_begin,lock:contention_end' \
  -e sched:sched_switch,sched:sched_waking -- "$@"
