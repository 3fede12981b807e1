// Reads a machine from the output of `lscpumf -i`, or from /proc/service_levels.
import { InputError } from '../../base/input-error';
import { formatBytes } from '../../base/units';
import { parseWith } from '../../scenario/parse';
import { ringSchema, type RingScenario } from '../../scenario/ring';

const MAX_TEXT_LENGTH = 1 << 20;

export type PastedMachine = Pick<RingScenario, 'machine' | 'minBlocks' | 'maxBlocks'>;

const NUMBER = String.raw`(\d{1,3}(?:[,.' ’]\d{3}){1,4}|\d{1,15})`;

/** The numbers of each match. In a pattern, # stands for a number. */
function findAll(text: string, pattern: string): number[][] {
  return [...text.matchAll(new RegExp(pattern.replaceAll('#', NUMBER), 'g'))].map((match) =>
    match.slice(1).map((digits) => Number(digits.replace(/\D/g, ''))),
  );
}

/** As `findAll`, for a line that one machine has once. */
function findOne(text: string, pattern: string): number[] {
  const [first = [], ...others] = findAll(text, pattern);
  if (others.some((other) => other.join() !== first.join())) {
    throw new InputError('This text describes more than one machine or setting. Paste only one.');
  }
  return first;
}

function readIntervals(text: string) {
  const exact = findOne(text, 'min_rate=# max_rate=# cpu_speed=#');
  if (exact.length > 0) return { cpuSpeed: exact[2], minInterval: exact[0], maxInterval: exact[1] };
  const [minInterval, hertz] = findOne(text, String.raw`minimum ?: ?# cycles \( ?approx\.? ?# hz`);
  const [maxInterval] = findOne(text, 'maximum ?: ?# cycles');
  if (minInterval === undefined || maxInterval === undefined) {
    throw new InputError(
      text.includes('no cpu-measurement sampling') || text.includes('no cpu-measurement facilit')
        ? 'lscpumf found no sampling facility on that machine. It needs an LPAR that is authorized for sampling.'
        : 'The minimum and maximum under "Sampling Interval" are missing. Paste all that `lscpumf -i` prints, or /proc/service_levels.',
    );
  }
  // lscpumf prints floor(1000000 * cpuSpeed / interval), which one whole cpuSpeed fits.
  return { cpuSpeed: Math.round((minInterval * hertz) / 1e6), minInterval, maxInterval };
}

export function parseMachine(pasted: string, mode: RingScenario['mode']): PastedMachine {
  if (pasted.length > MAX_TEXT_LENGTH) {
    throw new InputError(
      `The output of \`lscpumf -i\` is far shorter than ${formatBytes(MAX_TEXT_LENGTH)}. Paste only that.`,
    );
  }
  const text = pasted.toLowerCase().replace(/\s+/g, ' ');
  const intervals = readIntervals(text);
  const [diagnosticBytes] = findOne(
    text,
    String.raw`diagnostic(?: ?:? ?\( ?sample size ?: ?| sample_size=)#`,
  );
  if (!diagnosticBytes && mode === 'aux') {
    throw new InputError(
      'This text gives no diagnostic sample size, which AUX mode needs. Paste all of it or, if the LPAR is not authorized for diagnostic sampling, choose basic mode.',
    );
  }
  // "Minimum" and "Maximum" come again for diagnostic mode, multiplied by the size factor.
  const [minBlocks, maxBlocks] = findOne(
    text,
    'basic-sampling mode[ >]*minimum ?: ?# sample-data-blocks[^:]{0,40}maximum ?: ?# sample-data-blocks',
  );
  const machine = diagnosticBytes ? { ...intervals, diagnosticBytes } : intervals;
  const found = { machine, minBlocks, maxBlocks };
  parseWith(ringSchema, { version: 1, kind: 'ring', mode, script: [], ...found });
  return found;
}
