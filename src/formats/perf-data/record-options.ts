/** Short flags may precede an option with a value in one word, as in `-aF99`. */
const SHORT_WITH_VALUE = /^-[abBdginNPqRsTvW]*([cCDeFGjkmoprtu])(.*)$/s;
const LONG = /^--([^=]+)=?(.*)$/s;
const LONG_WITH_VALUE =
  `affinity branch-filter call-graph cgroup clockid control count cpu delay event filter freq
  max-size mmap-flush mmap-pages num-thread-synthesize output pfm-events pid proc-map-timeout
  realtime setup-filter switch-max-files switch-output-event synth tid uid vmlinux`.split(/\s+/);

/** The values that `perf record` was given for an option. The workload's own options are left out. */
export function recordOptionValues(command: string[], short: string, long: string): string[] {
  const values: string[] = [];
  for (let at = command.indexOf('record') + 1; at < command.length; at++) {
    const word = command[at];
    if (word === '--' || !word.startsWith('-')) break;
    const match = SHORT_WITH_VALUE.exec(word) ?? LONG.exec(word);
    if (!match || (word.startsWith('--') && !LONG_WITH_VALUE.includes(match[1]))) continue;
    const [, name, attached] = match;
    const value = attached || (command.at(++at) ?? '');
    if (name === short || name === long) values.push(value);
  }
  return values;
}
