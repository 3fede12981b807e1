import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../../dist/cli/perfloupe.js', import.meta.url));

/** Node parses these certificates at every start, though perfloupe opens no connection. */
const ENVIRONMENT = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

/** @typedef {{ ms: number, peakMiB: number }} Cost */

/** @param {string[]} args */
export const perfloupe = (...args) => [process.execPath, CLI, ...args];

/** Nearest rank. @param {number[]} values @param {number} share */
export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}

/** @param {number[]} values */
export const median = (values) => percentile(values, 0.5);

/**
 * The whole process, by the wall clock, with its output thrown away. GNU time gives the peak.
 * @param {string[]} command
 * @param {{ status?: number, input?: string }} [options]
 * @returns {Cost}
 */
export function costOf(command, { status = 0, input = '' } = {}) {
  const start = performance.now();
  const result = spawnSync('time', ['-q', '-f', '\n%M', ...command], {
    input,
    env: ENVIRONMENT,
    stdio: ['pipe', 'ignore', 'pipe'],
    encoding: 'utf8',
  });
  const ms = performance.now() - start;
  if (result.status !== status) {
    throw new Error(`${command.join(' ')}: ${result.error?.message ?? result.stderr}`);
  }
  return { ms, peakMiB: Number(result.stderr.trim().split('\n').at(-1)) / 1024 };
}

/**
 * Runs the commands in turn, so that a slow spell of the machine hits them alike.
 * @param {string[][]} commands
 * @param {number} rounds
 * @param {Parameters<typeof costOf>[1]} [options]
 * @returns {Cost[]} The medians for each command.
 */
export function inTurn(commands, rounds, options) {
  const costs = Array.from({ length: rounds }, () => commands.map((one) => costOf(one, options)));
  return commands.map((_, index) => ({
    ms: median(costs.map((round) => round[index].ms)),
    peakMiB: median(costs.map((round) => round[index].peakMiB)),
  }));
}

/** The figures of a row. @param {string[]} command @param {number} rounds */
export function againstOneCore(command, rounds) {
  const [all, one] = inTurn([command, ['taskset', '-c', '0', ...command]], rounds);
  return { unit: /** @type {const} */ ('ms'), ours: all.ms, peer: one.ms };
}
