import { greatest, group, sum } from 'd3';
import { tableOf, type Column } from '../../base/table';
import { formatBytes, formatDuration } from '../../base/units';
import type { Trace } from '../../trace/trace';
import type { Feature, Table } from '../feature';
import { STATS_COLUMNS, type IntervalStats } from '../intervals';
import { LaneBuilder } from '../lane-builder';
import { latenciesOf } from '../latencies';
import type { Scope } from '../scope';
import type { CounterTrack } from '../track';
import { diskTrack, hasRequests, Requests } from './requests';

const TITLES = { id: 'disks', title: 'Disks' };

type Disks = { trace: Trace; requests: Requests };
type DiskRow = IntervalStats & { operation: string; bytes: number };

const COLUMNS: Column<DiskRow>[] = [
  { id: 'device', title: 'Device', unit: 'text', value: ({ name }) => name },
  { id: 'operation', title: 'Operation', unit: 'text', value: ({ operation }) => operation },
  ...STATS_COLUMNS,
  { id: 'bytes', title: 'Bytes', unit: 'bytes', value: ({ bytes }) => bytes || undefined },
];

/** The thread that issues a request is often not the one that asked for it, so only the range counts. */
export const requestsIn = (requests: Requests, { range }: Scope) => requests.within({ range });

function diskTable(requests: Requests, scope: Scope): ReturnType<Table['data']> {
  const kinds = group(
    requestsIn(requests, scope),
    (request) => `${requests.nameOf(request)} ${requests.operationOf(request)}`,
  );
  const rows = Array.from(kinds.values(), (own) => ({
    ...requests.statsOf(own)[0],
    operation: requests.operationOf(own[0]),
    bytes: sum(own, (request) => requests.bytesOf(request)),
  }));
  return tableOf(
    {
      ...TITLES,
      columns: COLUMNS,
      sortBy: 'total_ns',
      target: ({ longest }) => requests.targetOf(longest),
    },
    rows,
  );
}

/** Two rows for each device: the requests in flight, and the latency of the longest of those. */
function diskTracks({ trace, requests }: Disks): CounterTrack[] {
  const [depths, latencies] = [0, 1].map(
    () => new LaneBuilder(trace.durationNs, 2 * requests.count),
  );
  // In an excerpt, some began before its start.
  const all = requests.within({ range: { fromNs: -Infinity, toNs: Infinity } });
  const byDevice = group(all, (request) => requests.nameOf(request));
  for (const own of byDevice.values()) {
    const edges = own
      .flatMap((request) =>
        [requests.beginRow(request), requests.endRow(request)].map((row, isEnd) => ({
          request,
          row,
          isEnd,
          ns: trace.events.time[row],
        })),
      )
      .sort((a, b) => a.ns - b.ns || a.isEnd - b.isEnd);
    const inFlight = new Set<number>();
    let longest = -1;
    for (const { request, row, isEnd, ns } of edges) {
      if (isEnd) inFlight.delete(request);
      else inFlight.add(request);
      if (isEnd && request === longest)
        longest = greatest(inFlight, (each) => requests.lengthNs(each)) ?? -1;
      else if (!isEnd && (longest < 0 || requests.lengthNs(request) > requests.lengthNs(longest)))
        longest = request;
      depths.push(row, ns, inFlight.size);
      latencies.push(row, ns, longest);
    }
    depths.endLane();
    latencies.endLane();
  }
  const devices = [...byDevice.keys()];
  const latencyLanes = latencies.finish();
  const common = { kind: 'counter', band: 'main' } as const;
  return [
    {
      ...common,
      id: 'disk-latency',
      title: 'Disk latency',
      owner: {
        group: TITLES.title,
        rows: devices.map((device) => ({ id: diskTrack(device), title: `${device} latency` })),
      },
      lanes: latencyLanes,
      unit: 'duration',
      numberOf: (request) => (request < 0 ? 0 : requests.lengthNs(request)),
      notes(_, slice) {
        const request = latencyLanes.value[slice];
        if (request < 0) return ['No request is in flight'];
        const size =
          requests.bytesOf(request) > 0 ? ` of ${formatBytes(requests.bytesOf(request))}` : '';
        return [
          `The longest request in flight: ${requests.operationOf(request)}${size}, ${formatDuration(requests.lengthNs(request))} from issue to completion`,
        ];
      },
    },
    {
      ...common,
      id: 'disk-depth',
      title: 'Queue depth',
      owner: {
        group: TITLES.title,
        rows: devices.map((device) => ({
          id: `disk-depth:${device}`,
          title: `${device} in flight`,
        })),
      },
      lanes: depths.finish(),
      unit: 'count',
      numberOf: (depth) => depth,
    },
  ];
}

export const disks: Feature<Disks | undefined> = {
  analyse: ({ schedule }) =>
    hasRequests(schedule.trace)
      ? { trace: schedule.trace, requests: new Requests(schedule) }
      : undefined,
  tracks: diskTracks,
  tables: ({ requests }) => [{ ...TITLES, data: (scope) => diskTable(requests, scope) }],
  latencies({ requests }) {
    const all = latenciesOf(requests, { id: 'disk', title: 'Block requests', noun: 'request' });
    return [{ ...all, visit: ({ range }, take, name) => all.visit({ range }, take, name) }];
  },
};
