import { InputError } from '../../base/input-error';
import { judge } from '../../engine/gate/judge';
import { parseRule } from '../../engine/gate/rules';
import { loadPaths, type LoadFlags } from '../load';
import { noticesOf, printJson, printLines, printNotices } from '../output';

export interface CheckOptions extends LoadFlags {
  max: string[];
  threads?: string;
  baseline?: string;
  json?: boolean;
}

const BREACHED = 1;

export async function check(paths: string[], options: CheckOptions): Promise<void> {
  const rules = options.max.map(parseRule);
  const relative = rules.find(({ limit }) => limit.kind === 'factor');
  if (relative && !options.baseline)
    throw new InputError(`The rule ${relative.text} is relative, so it needs --baseline TRACE.`);
  if (!relative && options.baseline)
    throw new InputError('No rule uses the baseline. Give one a limit such as +20% or 1.5x.');
  const analysis = await loadPaths(paths, options);
  const baseline =
    options.baseline === undefined ? undefined : await loadPaths([options.baseline], options);
  const verdicts = rules.map((rule) => judge(rule, analysis, baseline, options.threads));
  const passed = verdicts.every(({ result }) => result === 'pass');
  if (!passed) process.exitCode = BREACHED;
  if (options.json) printJson({ passed, rules: verdicts });
  else
    printLines(
      verdicts.map(({ result, rule, message }) => `${result.padEnd(7)}  ${rule}: ${message}`),
    );
  printNotices([...analysis.notices, ...noticesOf('Baseline', baseline?.notices ?? [])]);
}
