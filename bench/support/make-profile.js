import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { randomLcg } from 'd3';

export const SAMPLES = 1_000_000;
const FRAMES = 30;
const FUNCTIONS = 4000;
const CALLS_IN_FUNCTION = 3;
const PID = 1000;
const PERIOD_NS = 250_000;
const [HEADER_BYTES, ATTR_BYTES] = [104, 128];
/** IP, TID, TIME, CALLCHAIN, CPU and PERIOD. */
const SAMPLE_TYPE = 0x1a7;
const USER_CONTEXT = -512n;
const Misc = { user: 2, hasBuildId: 1 << 14 };
const RecordType = { comm: 3, sample: 9, mmap2: 10 };

/** @param {(number | bigint)[]} values */
const words = (...values) => Buffer.from(BigInt64Array.from(values, BigInt).buffer);
/** @param {number[]} values */
const halves = (...values) => Buffer.from(Uint32Array.from(values).buffer);
/** @param {string} text */
const padded = (text) => Buffer.concat([Buffer.from(text)], (Buffer.byteLength(text) | 7) + 1);

/** @param {number} type @param {number} misc @param {Buffer[]} fields */
function record(type, misc, ...fields) {
  const body = Buffer.concat(fields);
  return Buffer.concat([halves(type, misc + (8 + body.length) * 2 ** 16), body]);
}

/** The program's code, as this process has it mapped. @param {string} program */
function codeOf(program) {
  const line = fs
    .readFileSync('/proc/self/maps', 'utf8')
    .split('\n')
    .filter((each) => each.includes(' r-xp ') && each.endsWith(program));
  const ranges = line.map((each) => {
    const [from, to, , offset] = each
      .replace('r-xp', '0')
      .split(/[- ]/)
      .map((hex) => parseInt(hex, 16));
    return { from, length: to - from, offset };
  });
  return ranges.sort((a, b) => b.length - a.length)[0];
}

/**
 * Writes a little-endian perf.data of four threads of Node itself, whose symbols are real. Its stacks are
 * walks over a made-up call graph.
 * @param {string} file @param {number} distinctStacks
 */
export function makeProfile(file, distinctStacks) {
  const program = process.execPath;
  const { from, length, offset } = codeOf(program);
  const buildId = Buffer.from(
    execFileSync('perf', ['buildid-list', '-i', program]).toString().trim(),
    'hex',
  );
  const random = randomLcg(1);
  /** @param {number} count */
  const below = (count) => Math.floor(random() * count);
  const starts = Array.from({ length: FUNCTIONS }, () => from + 16 * below((0.6 * length) / 16));
  const callees = Array.from({ length: FUNCTIONS * CALLS_IN_FUNCTION }, () => below(FUNCTIONS));
  const stacks = new BigInt64Array(FRAMES * distinctStacks);
  for (let stack = 0; stack < distinctStacks; stack++) {
    for (let depth = FRAMES - 1, caller = 0; depth >= 0; depth--) {
      const call = below(CALLS_IN_FUNCTION);
      stacks[FRAMES * stack + depth] = BigInt(starts[caller] + 4 + 4 * call);
      caller = callees[CALLS_IN_FUNCTION * caller + call];
    }
  }

  const tasks = [0, 1, 2, 3].map((thread) =>
    record(RecordType.comm, 0, halves(PID, PID + thread), padded('node')),
  );
  const id = Buffer.concat([halves(buildId.length), buildId], 24);
  const mapping = record(
    RecordType.mmap2,
    Misc.user | Misc.hasBuildId,
    halves(PID, PID),
    words(from, length, offset),
    id,
    halves(5, 2),
    padded(program),
  );
  const head = Buffer.concat([...tasks, mapping]);
  const sampleWords = 8 + FRAMES;
  const samples = new BigInt64Array(sampleWords * SAMPLES);
  const heading = halves(RecordType.sample, Misc.user + 8 * sampleWords * 2 ** 16).readBigInt64LE();
  for (let sample = 0; sample < SAMPLES; sample++) {
    const first =
      FRAMES * (distinctStacks < SAMPLES ? Math.floor(random() ** 3 * distinctStacks) : sample);
    const cpu = sample % 4;
    const task = BigInt(PID) + (BigInt(PID + cpu) << 32n);
    const fields = [1e9 + (sample * PERIOD_NS) / 4, cpu, PERIOD_NS, FRAMES + 1].map(BigInt);
    samples.set([heading, stacks[first], task, ...fields, USER_CONTEXT], sampleWords * sample);
    samples.set(stacks.subarray(first, first + FRAMES), sampleWords * sample + 8);
  }

  // cpu-clock, and no list of ids.
  const attr = Buffer.concat(
    [halves(1, ATTR_BYTES), words(0, PERIOD_NS, SAMPLE_TYPE)],
    ATTR_BYTES + 16,
  );
  const sections = words(
    HEADER_BYTES,
    attr.length,
    HEADER_BYTES,
    attr.length,
    HEADER_BYTES + attr.length,
    head.length + samples.byteLength,
  );
  fs.writeFileSync(
    file,
    Buffer.concat([Buffer.concat([Buffer.from('PERFILE2'), sections], HEADER_BYTES), attr, head]),
  );
  fs.appendFileSync(file, new Uint8Array(samples.buffer));
}
