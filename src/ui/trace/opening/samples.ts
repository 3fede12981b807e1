import { InputError } from '../../../base/input-error';
import type { NamedBlob } from '../../../engine/blob-host';
import type { TraceScenario } from '../../../scenario/trace';
import { embeddedData, IS_SINGLE_FILE } from '../../shell/standalone';

interface Sample {
  /** Links store it. */
  name: string;
  format: string;
  title: string;
  about: string;
  /** Where it opens. */
  view?: Pick<TraceScenario, 'tab' | 'compare'>;
  /** It has no card of its own. */
  isUnlisted?: boolean;
}

export const SAMPLES: Sample[] = [
  {
    name: 'causes-6.12',
    format: 'tar',
    title: 'Every reason to wait',
    about: 'One thread each for a quota, a lock, a disk, a socket, a pipe and a timer.',
  },
  {
    name: 'serve-markers-6.12',
    format: 'trace.dat',
    title: 'A slow service',
    about: 'Some of its requests take twice as long as the rest. Why?',
    view: { tab: 'requests' },
  },
  {
    name: 'serve-lock-6.12',
    format: 'tar',
    title: 'It was fast yesterday',
    about: 'The same service, recorded before and after a change.',
    view: { tab: 'compare', compare: { source: { type: 'sample', name: 'serve-before-6.12' } } },
  },
  {
    name: 'serve-before-6.12',
    format: 'tar',
    title: 'Yesterday',
    about: 'The service before the change.',
    isUnlisted: true,
  },
  {
    name: 'perf-sched-6.12',
    format: 'perf.data',
    title: 'A busy scheduler',
    about: 'Real-time threads, CPU hogs and disk waits compete for four CPUs.',
  },
  {
    name: 'profile-6.12',
    format: 'tar',
    title: 'A CPU profile',
    about: 'C++, two plugins and generated code, with the files that name them.',
  },
  {
    name: 'owner-eprobe-6.12',
    format: 'trace.dat',
    title: 'A lock chain and a deadlock',
    about: 'Kernel mutexes and an rwsem, with each owner read from the lock.',
    view: { tab: 'locks' },
  },
  {
    name: 'perf-futex-6.12',
    format: 'perf.data',
    title: 'A convoy and an inversion',
    about: 'pthread mutexes, seen through their futex calls.',
    view: { tab: 'locks' },
  },
  {
    name: 'race-5.10',
    format: 'trace.dat',
    title: 'Sleeps recorded as R',
    about: "Linux 5.10's sched_switch race, caught in the act.",
  },
];

/** An excerpt's HTML form has none. */
export const HAS_SAMPLES = !IS_SINGLE_FILE || document.querySelector('[id^="sample-"]') !== null;

export async function fetchSample(name: string): Promise<NamedBlob> {
  const sample = SAMPLES.find((known) => known.name === name);
  if (!sample || !HAS_SAMPLES) throw new InputError(`This perfloupe has no sample called ${name}.`);
  const file = `${name}.${sample.format}.xz`;
  const response = await fetch(embeddedData(`sample-${file}`) ?? `samples/${file}`);
  if (!response.ok) throw new Error(`The sample could not be fetched (status ${response.status}).`);
  return { name, blob: await response.blob() };
}
