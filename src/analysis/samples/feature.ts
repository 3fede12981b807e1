import { sum } from 'd3';
import { once } from '../../base/once';
import { periodOf } from '../../trace/stacks';
import type { Feature, Groundwork } from '../feature';
import { LaneLog } from '../lane-log';
import type { Lanes } from '../lanes';
import type { Scope } from '../scope';
import type { MarksTrack } from '../track';
import { functionTable, functionWeights } from './function-weights';
import { Profile } from './profile';
import { sampledEvents } from './sampled-events';
import { weighingsOf, type Weighing } from './weighings';

export class Samples {
  readonly weighings: Weighing[];
  /** The samples on a CPU, if it has any. */
  readonly cpu: Weighing | undefined;
  /** A lane for each thread, with a slice that starts at each of its samples. */
  readonly sampleLanes = once(() => {
    const { trace, threads } = this.groundwork.schedule;
    const log = new LaneLog(0);
    this.cpu?.visit(({ thread, row }) => {
      if (thread >= 0) log.append(thread, row, row);
    });
    return log.finish(threads.all.length, trace);
  });
  private plainProfile: Profile | undefined;

  constructor(readonly groundwork: Groundwork) {
    this.weighings = weighingsOf(groundwork, sampledEvents(groundwork.schedule.trace));
    this.cpu = this.weighings.find(({ id }) => id === 'cpu');
  }

  /** The same, if the samples measure time on the CPU. */
  cpuTimeLanes(): Lanes | undefined {
    return this.cpu?.isTimed && this.cpu.measuresTime ? this.sampleLanes() : undefined;
  }

  /** With the weight of all samples in scope. */
  hottestFunctions(scope: Scope) {
    if (!this.cpu) return { functions: [], whole: 0 };
    const profile = (this.plainProfile ??= new Profile(this.groundwork, this.cpu));
    const weights = profile.weightsIn(scope);
    const functions = functionWeights(profile.paths, weights, this.groundwork.names.functions.all);
    return { functions, whole: sum(weights) };
  }
}

function densityTrack(
  { groundwork: { schedule, names }, sampleLanes }: Samples,
  cpu: Weighing,
): MarksTrack {
  const { trace } = schedule;
  const lanes = sampleLanes();
  const lastRow = lanes.row.at(-1) ?? 0;
  return {
    kind: 'marks',
    id: 'samples',
    title: 'Samples',
    owner: 'thread',
    band: 'main',
    lanes,
    notes: (_, slice) => [
      `Sampled in ${names.framesOf(lanes.row[slice]).at(0)?.symbol ?? 'a function with no name'}`,
    ],
    density: { periodNs: cpu.unit === 'ns' ? periodOf(trace.stacks, lastRow) : undefined },
    legend: [
      {
        label: 'Samples',
        hint: `How densely the thread's ${cpu.title} samples lie. Click to see a stack.`,
        colour: 'state-running',
        height: 1,
      },
    ],
  };
}

export const samples: Feature<Samples | undefined> = {
  analyse(groundwork) {
    const result = new Samples(groundwork);
    return result.weighings.length > 0 ? result : undefined;
  },
  tracks: (result) => (result.cpu?.isTimed ? [densityTrack(result, result.cpu)] : []),
  tables(result) {
    const { cpu } = result;
    if (!cpu) return [];
    const data = (scope: Scope, limit: number) => {
      const { functions, whole } = result.hottestFunctions(scope);
      return functionTable(cpu, functions, whole, limit);
    };
    return [
      {
        id: 'functions',
        title: `Hottest functions: ${cpu.title}`,
        hasOwnTab: true,
        isInSummary: true,
        data,
      },
    ];
  },
};
