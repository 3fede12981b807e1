import { type Encoding, fieldNamed, largestValue, parseEncoding, withField } from '../cpu/encoding';
import type { Machine } from '../cpu/machine';
import type { Pmu, Rule } from '../cpu/pmu';
import type { Cgroup } from './cgroups';
import { closestNames } from './closest-names';
import type { EventSyntax, TermSyntax, Token } from './event-syntax';
import {
  CACHE_NAMES,
  cacheNamed,
  GENERIC_NAMES,
  OTHER_PMUS,
  SOFTWARE_NAMES,
  SOFTWARE_PMUS,
} from './legacy-names';
import { quoted, SpanError } from './located';

/** What an event is to one PMU. */
export interface Meaning extends Encoding {
  /** A generic or cache name, which the kernel translates, not perf. */
  legacy: boolean;
  /** The kernel has no translation, and refuses with this. */
  absent?: 'ENOENT' | 'EINVAL';
  /** Its rule at each level of precision, once looked up. */
  rules: Rule[];
}

export interface NamedEvent {
  /** Its place among the events, as typed. */
  index: number;
  /** As typed, with its own modifiers. */
  typed: string;
  /** As perf wants it, without modifiers. */
  spelling: string;
  modifiers: string;
  /** The name that perf prints and sorts by, in lower case. */
  label: string;
  /** "foreign" is any PMU that is not modelled. */
  kind: 'core' | 'software' | 'foreign';
  /** For each of the machine's PMUs on which perf opens it. */
  meanings: (Meaning | undefined)[];
  /** The --filter options of its -e, ready for a shell. */
  filter?: string;
  /** In a command with -G: its cgroup on each of the machine's PMUs. */
  cgroups?: (Cgroup | undefined)[];
}

export const RAW = /^r(?:0x)?([\da-f]{1,16})$/;
const NUMBER = /^(0x[\da-f]{1,16}|\d{1,20})$/i;
/** Terms that every PMU takes, and that do not bear on the choice of a counter. */
const NEUTRAL_TERMS = new Set(
  `name period freq branch_type time call-graph stack-size max-stack nr inherit no-inherit
  overwrite no-overwrite percore aux-output aux-sample-size metric-id config2 config3`.split(/\s+/),
);

function meaningOf(encoding: string, legacy: boolean): Meaning {
  const absent = encoding === '-' ? 'ENOENT' : encoding === '!' ? 'EINVAL' : undefined;
  return { ...parseEncoding(absent ? '0' : encoding), legacy, absent, rules: [] };
}

export function lookUpName(name: string, pmu: Pmu): Meaning | undefined {
  const generic = GENERIC_NAMES.get(name);
  if (generic) return meaningOf(pmu.generic[generic] ?? '-', true);
  const known = Object.hasOwn(pmu.aliases, name) ? pmu.aliases[name] : pmu.catalog.get(name);
  const encoding = known ?? RAW.exec(name)?.[1];
  if (encoding) return meaningOf(encoding, false);
  const cache = cacheNamed(name);
  return cache && meaningOf(pmu.cache[cache.cache].split(' ')[cache.column] ?? '-', true);
}

/** Every name that this machine can count, most used first. */
export function knownNames(pmus: readonly Pmu[]): string[] {
  const legacy = [...GENERIC_NAMES.keys(), ...CACHE_NAMES].filter((name) =>
    pmus.some((pmu) => !lookUpName(name.toLowerCase(), pmu)?.absent),
  );
  const others = pmus.flatMap((pmu) => [...Object.keys(pmu.aliases), ...pmu.catalog.keys()]);
  return [...new Set([...legacy, ...SOFTWARE_NAMES, ...others])];
}

function spellingOf(name: string): string {
  const lowerCase = name.toLowerCase();
  if (name.includes('.')) return name;
  if (RAW.test(lowerCase)) return `r${name.slice(1)}`;
  return GENERIC_NAMES.has(lowerCase) ? lowerCase : (cacheNamed(lowerCase)?.spelling ?? lowerCase);
}

function unknownName({ text, span }: Token, machine: Machine, others: Iterable<string> = []) {
  const { cpu, pmus } = machine;
  if (
    Object.hasOwn(cpu.model.aliases, text.toLowerCase()) &&
    cpu.model.topdown &&
    !pmus[0].topdown
  ) {
    const message = `Without fixed3, this machine has no topdown metrics, and so no ${quoted(text)}.`;
    return new SpanError(message, span);
  }
  if (machine.metrics.matching(text).length > 0)
    return new SpanError(
      `${quoted(text)} is a metric or a group of them. Give it with -M, not -e.`,
      span,
    );
  const suggestions = closestNames(text, [...knownNames(pmus), ...others]);
  const cure =
    pmus[0].catalog.size === 0
      ? " perf 6.12 has none of the vendor's names for it: add the vendor's event file."
      : suggestions.length > 0
        ? ''
        : " Check the CPU, or add the vendor's event file.";
  return new SpanError(
    `${machine.cpu.title} has no event ${quoted(text)}.${cure}`,
    span,
    suggestions,
  );
}

function withTerms(named: Meaning, terms: TermSyntax[], pmu: Pmu, machine: Machine): Meaning {
  const fields = Object.keys(pmu.fields);
  let meaning = named;
  const settings = terms.filter(({ key, value }) => {
    const name = key.text.toLowerCase();
    if (NEUTRAL_TERMS.has(name)) return false;
    const eventName = name === 'event' && value && !NUMBER.test(value.text) ? value : key;
    if (fields.includes(name) && eventName === key) return true;
    if (value && eventName === key) {
      const suggestions = closestNames(name, [...fields, ...NEUTRAL_TERMS]);
      throw new SpanError(`${pmu.name} has no term ${quoted(key.text)}.`, key.span, suggestions);
    }
    const found = lookUpName(eventName.text.toLowerCase(), pmu);
    if (!found) throw unknownName(eventName, { ...machine, pmus: [pmu] }, fields);
    meaning = found;
    return false;
  });
  for (const { key, value } of settings) {
    const field = fieldNamed(pmu.fields, key.text.toLowerCase());
    if (!field) continue;
    const { text, span } = value ?? { ...key, text: '1' };
    if (!NUMBER.test(text)) {
      throw new SpanError(`${key.text} takes a decimal number, or hex after 0x.`, span);
    }
    if (BigInt(text) > largestValue(field)) {
      throw new SpanError(`${key.text} is at most 0x${largestValue(field).toString(16)}.`, span);
    }
    meaning = { ...meaning, ...withField(meaning, field, BigInt(text)) };
  }
  return meaning;
}

/** "cycles:kernel" has the shape of a tracepoint. */
function refuseFalseTracepoint({ text, span }: Token, pmu: Pmu): void {
  const [name, rest] = text.toLowerCase().split(':');
  if (/[_*]/.test(rest) || !(SOFTWARE_NAMES.has(name) || lookUpName(name, pmu))) return;
  throw new SpanError(`${quoted(rest)} is no list of modifiers, such as :u or :kD.`, span);
}

type Identity = Pick<NamedEvent, 'kind' | 'meanings'>;

function identify(event: EventSyntax, machine: Machine, cpuType?: string): Identity {
  const { pmus, uncore } = machine;
  const { terms } = event;
  const name = event.name.text.toLowerCase();
  if (event.probe) refuseFalseTracepoint(event.name, pmus[0]);
  if (event.probe || SOFTWARE_NAMES.has(name) || (terms && SOFTWARE_PMUS.has(name))) {
    return { kind: 'software', meanings: [] };
  }
  const isNamed = (pmu: Pmu) => pmu.name === name || pmu.driver.otherPmuNames?.test(name);
  const namesPmu = terms && pmus.some(isNamed);
  const meanings = pmus.map((pmu) => {
    const isOfType = !cpuType || pmus.length === 1 || pmu.name.endsWith(cpuType);
    if (namesPmu ? !isNamed(pmu) : !isOfType) return undefined;
    const named = namesPmu ? meaningOf('0', false) : lookUpName(name, pmu);
    return named && terms ? withTerms(named, terms, pmu, machine) : named;
  });
  if (meanings.some(Boolean)) return { kind: 'core', meanings };
  if (uncore.has(name) || name.startsWith('unc_') || (terms && OTHER_PMUS.test(name))) {
    return { kind: 'foreign', meanings: [] };
  }
  if (!terms || name.includes('.')) throw unknownName(event.name, machine);
  const message = `${machine.cpu.title} has no PMU ${quoted(event.name.text)}.`;
  throw new SpanError(message, event.name.span, [pmus[0].name]);
}

export function resolveEvent(
  typed: EventSyntax,
  index: number,
  machine: Machine,
  cpuType?: string,
): NamedEvent {
  // Hybrids and Arm have no PMU "cpu", so it stands for the one that was chosen.
  const saysCpu = typed.terms && typed.name.text.toLowerCase() === 'cpu';
  const event = saysCpu ? { ...typed, name: { ...typed.name, text: machine.pmus[0].name } } : typed;
  const identity = identify(event, machine, cpuType);
  const { name, terms, probe, modifiers } = event;
  const asPerfSpells = (text: string) => (identity.kind === 'foreign' ? text : spellingOf(text));
  const termTexts = terms?.map(({ key, value }) =>
    value ? `${key.text.toLowerCase()}=${value.text.replace(/^0X/, '0x')}` : asPerfSpells(key.text),
  );
  const spelling =
    (probe ? name.text : asPerfSpells(name.text)) + (termTexts ? `/${termTexts.join(',')}/` : '');
  const given = terms?.find(({ key }) => key.text.toLowerCase() === 'name')?.value?.text;
  const label = (given?.replaceAll("'", '') ?? spelling).toLowerCase();
  return { index, typed: event.typed.text, spelling, modifiers, label, ...identity };
}
