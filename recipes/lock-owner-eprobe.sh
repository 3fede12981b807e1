#!/bin/sh
# sudo sh lock-owner-eprobe.sh trace.dat COMMAND...
# Records lock waits and their owners with trace-cmd. Needs 64-bit Linux 5.19 or later, not PREEMPT_RT.
# lock_owner follows each contention_begin, with the words at which a mutex and an rwsem keep
# their owner's task_struct. task_addr follows each sched_switch, with that of the task that left.
set -eu
if [ $# -lt 2 ]; then echo "usage: sudo sh $0 trace.dat COMMAND..." >&2; exit 2; fi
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
  for event in lock_owner task_addr; do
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
kprobe task_addr finish_task_switch 'prev=$arg1:x64'
echo 'e:owner/lock_owner lock.contention_begin lock=$lock_addr:x64 flags=$flags:u32' \
  'mutex=+0($lock_addr):x64 rwsem=+8($lock_addr):x64' >>$tracing/dynamic_events

trace-cmd record -o "$out" -e owner -e lock:contention_begin -e lock:contention_end \
  -e sched:sched_switch -e sched:sched_waking "$@"
