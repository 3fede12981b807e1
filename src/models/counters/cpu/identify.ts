import { InputError } from '../../../base/input-error';
import { STAT_LIMITS } from '../../../base/stat-limits';
import { formatBytes } from '../../../base/units';
import { CPUS } from './cpu-list';

export interface Identified {
  cpu: string;
  /** Absent where the text does not tell. */
  smt?: boolean;
  message: string;
}

/** The labels of /proc/cpuinfo and of lscpu, which follows the locale. */
const LABELS = {
  family:
    /^(cpu.family|prozessorfamilie|famille de processeur|fam[ií]lia d[ea] cpu|famiglia cpu|семейство цпу|cpu (系列|ファミリー))$/,
  model: /^(model|modell|modèle|modelo|modello|модель|型号|モデル)$/,
  stepping: /^(stepping|révision|revisión|step|степпинг|步进|ステッピング)$/,
  threads:
    /^(thread\(?s?\)? (per|pro|par|por) (core|kern|cœur|núcleo)|hilo\(s\) de procesamiento por núcleo|потоков на ядро|每个核的线程数|コアあたりのスレッド数)$/,
  name: /^(model.name|modellname|nom de modèle|nombre del modelo|nome do modelo|型号名称|モデル名)$/,
  siblings: /^siblings$/,
  cores: /^cpu cores$/,
  offline: /^off-line cpu/,
  architecture: /^architecture$/,
};

const HEAD_LENGTH = 4096;

type Facts = Partial<Record<keyof typeof LABELS, string>>;

function factsOf(text: string): Facts {
  const facts: Facts = {};
  const plain = text.replace(
    /"field":\s*"([^"\n]{1,80})",\s*"data":\s*"([^"\n]{0,200})"/g,
    '\n$1$2\n',
  );
  for (const line of plain.normalize('NFKC').split(/[\r\n]+/)) {
    const colon = line.indexOf(':');
    if (colon < 0 || colon > 200) continue;
    const label = line
      .slice(0, colon)
      .replace(/^[\s>|]+/, '')
      .trim()
      .toLowerCase();
    for (const [fact, pattern] of Object.entries(LABELS)) {
      if (pattern.test(label)) facts[fact as keyof Facts] ??= line.slice(colon + 1).trim();
    }
  }
  return facts;
}

function smtOf({ threads, siblings, cores, offline }: Facts): boolean | undefined {
  const perCore = threads ? Number(threads) : Number(siblings) / Number(cores);
  // Threads that were only taken offline leave the number of counters as it was at boot.
  return Number.isNaN(perCore) || (perCore === 1 && offline) ? undefined : perCore > 1;
}

export function describesCpu(text: string): boolean {
  const { family, architecture } = factsOf(text.slice(0, HEAD_LENGTH));
  return (family ?? architecture) !== undefined;
}

/** Finds the CPU in the output of lscpu or in /proc/cpuinfo. */
export function identifyCpu(text: string): Identified {
  if (text.length > STAT_LIMITS.cpuTextLength) {
    throw new InputError(
      `This is more than ${formatBytes(STAT_LIMITS.cpuTextLength)}. The first processor is enough.`,
    );
  }
  const facts = factsOf(text);
  const name = facts.name?.slice(0, STAT_LIMITS.nameLength) ?? 'This CPU';
  if (facts.architecture && !/^(x86|i\d86)/i.test(facts.architecture)) {
    throw new InputError(`${name} is not modelled: the planner knows x86 only.`);
  }
  const [family, model, stepping] = [facts.family, facts.model, facts.stepping].map((digits) =>
    digits ? Number(digits) : NaN,
  );
  if (!Number.isInteger(family) || !Number.isInteger(model)) {
    throw new InputError(
      'There is no x86 "CPU family" and "Model" here. Paste the output of `LC_ALL=C lscpu`, or /proc/cpuinfo.',
    );
  }
  const signature = [family, model, stepping].map((n) => n.toString(16).toUpperCase()).join('-');
  const cpu = CPUS.find((known) => known.signature?.test(signature));
  if (!cpu) {
    throw new InputError(`${name} (family ${family}, model ${model}) is not modelled.`);
  }
  const smt = smtOf(facts);
  const message = [
    `Family ${family}, model ${model}: ${cpu.title}.`,
    smt === undefined && 'The text does not tell whether SMT is on in firmware.',
    smt === true && 'SMT is on.',
    smt === false && 'It has one thread per core, taken as SMT off in firmware.',
    /hypervisor/i.test(text) && 'This is a virtual machine, which may have fewer counters or none.',
  ];
  return { cpu: cpu.id, smt, message: message.filter(Boolean).join(' ') };
}
