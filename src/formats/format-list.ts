import { probe as bpftrace } from './bpftrace/probe';
import { probe as ctf } from './ctf/probe';
import { probe as excerpt } from './excerpt/probe';
import type { Format } from './format';
import { probe as lockReport } from './lock-report/probe';
import { probe as perfData } from './perf-data/probe';
import { probe as perfetto } from './perfetto/probe';
import { probe as profileText } from './profile-text/probe';
import { probe as text } from './text/probe';
import { probe as traceDat } from './trace-dat/probe';

/** The first probe to accept a file wins, so formats with a magic number come first. */
export const FORMATS: readonly Format[] = [
  {
    probe: perfData,
    load: () => import('./perf-data/read'),
    loadRunId: () => import('./perf-data/run-id'),
  },
  { probe: traceDat, load: () => import('./trace-dat/read') },
  { probe: ctf, load: () => import('./ctf/read'), joins: true },
  { probe: excerpt, load: () => import('./excerpt/read'), joins: true, isFinished: true },
  { probe: perfetto, load: () => import('./perfetto/read') },
  { probe: bpftrace, load: () => import('./bpftrace/read'), companion: true },
  { probe: text, load: () => import('./text/read') },
  { probe: lockReport, load: () => import('./lock-report/read') },
  { probe: profileText, load: () => import('./profile-text/read') },
];
