import { fromBase64 } from '@exodus/bytes/base64.js';

/** Where the bracket that closes at `end` opens, or -1. */
function openingOf(text: string, end: number): number {
  for (let [at, depth] = [end, 0]; at >= 0; at--) {
    if (text[at] === ')') depth++;
    else if (text[at] === '(' && --depth === 0) return at;
  }
  return -1;
}

/** Only a template's name has a return type before it. */
function withoutReturnType(name: string): string {
  if (!name.endsWith('>')) return name;
  const operator = name.search(/\boperator\b(?!\(\))/);
  let start = 0;
  for (let [at, depth] = [0, 0]; at < (operator < 0 ? name.length : operator); at++) {
    if ('<({['.includes(name[at])) depth++;
    else if ('>)}]'.includes(name[at])) depth--;
    else if (name[at] === ' ' && depth === 0 && !name.startsWith(' const::', at)) start = at + 1;
  }
  return name.slice(start);
}

/** As perf shows a C++ function: with no parameters and no return type. */
export function withoutSignature(name: string): string {
  const bare = name
    .replace(/( \[clone [^\]]*\])+$/, '')
    .replace(/(?<=\))( (const|volatile|&&?))+$/, '');
  const open = bare.endsWith(')') ? openingOf(bare, bare.length - 1) : -1;
  return open > 0 ? withoutReturnType(bare.slice(0, open)) : bare;
}

export type Demangler = (name: string) => string;

const MANGLED = /^_[ZR]/;
/** The demangler's time and output can grow very fast with a hostile name. */
const MAX_MANGLED = 2048;
const MAX_DEMANGLED = 4096;

let loading: Promise<Demangler> | undefined;

/** For C++, and both of Rust's schemes. The library's glue can serve only one instance. */
export const loadDemangler = () => (loading ??= startDemangler());

async function startDemangler(): Promise<Demangler> {
  const [glue, { default: address }] = await Promise.all([
    import('gecko-profiler-demangle/index_bg.js'),
    import('gecko-profiler-demangle/index_bg.wasm?url&inline'),
  ]);
  const { __wbindgen_init_externref_table } = glue;
  const bytes = fromBase64(address.slice(address.indexOf(',') + 1));
  const { exports } = (
    await WebAssembly.instantiate(bytes, { './index_bg.js': { __wbindgen_init_externref_table } })
  ).instance;
  glue.__wbg_set_wasm(exports);
  (exports.__wbindgen_start as () => void)();
  return (name) => {
    if (!MANGLED.test(name) || name.length > MAX_MANGLED) return name;
    try {
      const [, symbol, stub] = /^(.*?)(@plt)?$/s.exec(name)!;
      const plain = glue.demangle_any(symbol);
      // The library drops the underscore of a name that it cannot read.
      return plain === symbol.slice(1)
        ? name
        : withoutSignature(plain).slice(0, MAX_DEMANGLED) + (stub ?? '');
    } catch {
      // A name that makes the demangler trap stays as it is.
      return name;
    }
  };
}
