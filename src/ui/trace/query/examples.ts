export interface QueryExample {
  title: string;
  /** It is offered where this table has rows. */
  table: string;
  sql: string;
}

export const EXAMPLES: QueryExample[] = [
  {
    title: 'Time by thread and cause',
    table: 'states',
    sql: `SELECT comm, cause, count(*) AS stretches, sum(duration_ns) AS total_ns
FROM states
WHERE cause IN ('running', 'cpu-wait', 'throttled', 'lock', 'disk')
GROUP BY ALL
ORDER BY total_ns DESC`,
  },
  {
    title: 'Longest waits for a CPU',
    table: 'states',
    sql: `SELECT begin_ns, duration_ns, tid, comm, state
FROM states
WHERE cause = 'cpu-wait'
ORDER BY duration_ns DESC
LIMIT 100`,
  },
  {
    title: 'Who preempts whom',
    table: 'sched_switch',
    sql: `SELECT prev_comm, next_comm, count(*) AS switches
FROM sched_switch
WHERE prev_state IN ('R', 'R+') AND tid <> 0
GROUP BY ALL
ORDER BY switches DESC`,
  },
  {
    title: 'Event rate, as a track',
    table: 'events',
    sql: `-- A track holds each value until the next, so empty slots of 10 ms need rows too.
WITH counts AS (SELECT ns // 10_000_000 AS slot, count(*) AS n FROM events GROUP BY slot),
slots AS (SELECT unnest(range(max(slot) + 1)) AS slot FROM counts)
SELECT slot * 10_000_000 AS ns, coalesce(n, 0) AS events_in_10ms
FROM slots LEFT JOIN counts USING (slot)
ORDER BY ns`,
  },
  {
    title: 'Causes inside spans',
    table: 'spans',
    sql: `SELECT name, cause, sum(least(s.begin_ns + s.duration_ns, t.begin_ns + t.duration_ns)
                        - greatest(s.begin_ns, t.begin_ns)) AS total_ns
FROM spans s JOIN states t ON t.tid = s.tid
  AND t.begin_ns < s.begin_ns + s.duration_ns AND s.begin_ns < t.begin_ns + t.duration_ns
GROUP BY ALL
ORDER BY total_ns DESC`,
  },
  {
    title: 'Lock waits by owner',
    table: 'lock_waits',
    sql: `SELECT coalesce(symbol, lock) AS lock, kind, owner_comm, count(*) AS waits, sum(duration_ns) AS total_ns
FROM lock_waits
WHERE kind <> 'condition'
GROUP BY ALL
ORDER BY total_ns DESC`,
  },
  {
    title: 'Slowest system calls',
    table: 'syscalls',
    sql: `SELECT begin_ns, duration_ns, tid, comm, name, errno
FROM syscalls
ORDER BY duration_ns DESC
LIMIT 100`,
  },
  {
    title: 'Disk latency',
    table: 'disk_requests',
    sql: `SELECT device, operation, count(*) AS requests,
  quantile_disc(duration_ns, 0.5) AS p50_ns, quantile_disc(duration_ns, 0.99) AS p99_ns
FROM disk_requests
GROUP BY ALL
ORDER BY requests DESC`,
  },
  {
    title: 'Hot functions and their callers',
    table: 'samples',
    sql: `SELECT event, s.function, caller.function AS caller, count(*) AS samples
FROM samples s LEFT JOIN stacks caller ON caller.stack_id = s.stack_id AND caller.depth = 1
WHERE tid IS DISTINCT FROM 0
GROUP BY ALL
ORDER BY sum(period) DESC`,
  },
  {
    title: 'Events by name',
    table: 'events',
    sql: `SELECT name, count(*) AS n
FROM events
GROUP BY name
ORDER BY n DESC`,
  },
];
