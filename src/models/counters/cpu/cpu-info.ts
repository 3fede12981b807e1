/** The labels of /proc/cpuinfo and of lscpu, which follows the locale. */
const LABELS = {
  family:
    /^(cpu.family|prozessorfamilie|famille de processeur|fam[ií]lia d[ea] cpu|famiglia cpu|семейство цпу|cpu (系列|ファミリー))$/,
  model: /^(model|modell|modèle|modelo|modello|модель|型号|モデル)$/,
  stepping: /^(stepping|révision|revisión|step|passos|степпинг|步进|ステッピング)$/,
  threads:
    /^((thread\(?s?\)?|tópicos) (per|pro|par|por) (core|kern|cœur|núcleo)|hilo\(s\) de procesamiento por núcleo|потоков на ядро|每个核的线程数|コアあたりのスレッド数)$/,
  name: /^(model.name|modellname|nom de modèle|nombre del modelo|nome do modelo|nome modello|имя модели|型号名称|モデル名)$/,
  siblings: /^siblings$/,
  cores: /^cpu cores$/,
  offline: /^off-line cpu/,
  architecture:
    /^(archite[ck]tur[ea]?|architettura|arquite(c?)tura|архитектура|架构|アーキテクチャ)$/,
  hypervisor: /^hypervisor vendor$/,
  firmware: /^bios vendor id$/,
  implementer: /^cpu implementer$/,
  part: /^cpu part$/,
};

/** lscpu prints the names of Arm's cores in place of their numbers. */
const ARM_PARTS = new Map(
  Object.entries({ n1: 'D0C', v1: 'D40', n2: 'D49', v2: 'D4F', n3: 'D8E', v3: 'D84' }),
);
const GUEST_FIRMWARE = /^(aws|qemu|google|microsoft)/i;

type Facts = Partial<Record<keyof typeof LABELS, string>>;

/** What lscpu or /proc/cpuinfo tells. Each part is absent where the text does not. */
export interface CpuInfo {
  name?: string;
  architecture?: string;
  /** On x86: the family, model and stepping. */
  processor?: number[];
  /** On Arm: "implementer-part" in upper-case hex. */
  armCore?: string;
  smt?: boolean;
  /** Some threads are offline. */
  offline: boolean;
  translated: boolean;
  /** Its name, or "" for one that is not named. */
  hypervisor?: string;
  /** Whether the x86 flags show a PMU. Only a guest's are asked. */
  pmuFlag?: boolean;
}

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

function armCoreOf({ implementer, part, name = '', architecture = '' }: Facts): string | undefined {
  if (implementer && part)
    return [implementer, part].map((n) => n.slice(2).toUpperCase()).join('-');
  const known = ARM_PARTS.get(/neoverse.?(\w\d)/i.exec(name)?.[1].toLowerCase() ?? '');
  if (known) return `41-${known}`;
  return /^(aarch|arm)/i.test(architecture) ? 'other' : undefined;
}

export function isCpuInfo(text: string): boolean {
  const { family, architecture, implementer } = factsOf(text);
  return (family ?? architecture ?? implementer) !== undefined;
}

export function readCpuInfo(text: string): CpuInfo {
  const facts = factsOf(text);
  const processor = [facts.family, facts.model, facts.stepping].map((digits) =>
    digits ? Number(digits) : NaN,
  );
  const armCore = armCoreOf(facts);
  // A terminal may have wrapped the flags inside a word, or cut them short.
  const flags = text.replace(/\r?\n[\s>|]*/g, '').match(/\bfpu\b[^:]*?hypervisor[^:]*/i)?.[0];
  const isGuest =
    /hypervisor/i.test(text) || (armCore && GUEST_FIRMWARE.test(facts.firmware ?? ''));
  return {
    name: facts.name,
    architecture: facts.architecture,
    processor: processor.slice(0, 2).every(Number.isInteger) ? processor : undefined,
    armCore,
    smt: smtOf(facts),
    offline: facts.offline !== undefined,
    translated: !/cpu.family/i.test(text),
    hypervisor: isGuest ? (facts.hypervisor ?? '') : undefined,
    pmuFlag: flags === undefined ? undefined : /arch_perfmon|perfctr_core/i.test(flags),
  };
}
