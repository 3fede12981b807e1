import { InputError, isInputError } from '../base/input-error';
import { formatBytes } from '../base/units';
import { isKind, MAX_SCENARIO_BYTES, parseScenarioText } from './scenario';
import type { Kind, Scenario } from './scenario';

export const LINK_VERSION = 1;
/** Chromium opens no address longer than 2 MiB. */
export const MAX_LINK_BYTES = 1 << 20;

/** What a link opens. With no scenario, the view shows its default. */
export interface Place {
  view: Kind;
  scenario?: Scenario;
  step?: number;
}

const damaged = (cause: string) =>
  new InputError(`This link is damaged: ${cause}. Ask for it again, and copy all of it.`);

/** zlib rather than raw deflate: its checksum tells a damaged link from a different scenario. */
async function pack(text: string): Promise<string> {
  const packed = new Response(text).body!.pipeThrough(new CompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

async function unpack(packed: string): Promise<string> {
  const binary = atob(packed.replaceAll('-', '+').replaceAll('_', '/'));
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MAX_SCENARIO_BYTES) throw new InputError('too large');
      output.enqueue(chunk);
    },
  });
  // Small pieces, so that the limit can stop a link that unpacks to a thousand times its size.
  const pieces = (binary.match(/[^]{1,4096}/g) ?? []).values();
  const input = new ReadableStream<BufferSource>({
    pull(output) {
      const piece = pieces.next().value;
      if (piece) output.enqueue(Uint8Array.from(piece, (letter) => letter.charCodeAt(0)));
      else output.close();
    },
  });
  try {
    const unpacked = input.pipeThrough(new DecompressionStream('deflate')).pipeThrough(limit);
    return await new Response(unpacked).text();
  } catch (error) {
    if (size <= MAX_SCENARIO_BYTES) throw error;
    throw new InputError(`This link unpacks to more than ${formatBytes(MAX_SCENARIO_BYTES)}.`);
  }
}

/** The part of the address after `#`. It never reaches a server. */
export async function encodeLink({ view, scenario, step }: Place): Promise<string> {
  const parts = new URLSearchParams({ v: String(LINK_VERSION), view });
  if (scenario) {
    const text = JSON.stringify(scenario);
    // The sender should hear of a scenario that the receiver would be refused.
    parseScenarioText(text);
    if (step) parts.set('step', String(step));
    parts.set('s', await pack(text));
  }
  const fragment = parts.toString();
  if (fragment.length > MAX_LINK_BYTES) {
    throw new InputError(
      `This scenario needs a link of more than ${formatBytes(MAX_LINK_BYTES)}. Share it as a JSON file.`,
    );
  }
  return fragment;
}

/** Mail wraps, quotes and escapes long links, and prose leaves its punctuation on their end. */
function asSent(fragment: string): string {
  return fragment
    .replace(/%([0-7][\da-f])/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)))
    .replace(/[\s>]/g, '')
    .replaceAll('&amp;', '&')
    .replace(/[.,;:!?)\]'"`]{1,4}$/, '');
}

export async function decodeLink(fragment: string): Promise<Place> {
  if (fragment.length > MAX_LINK_BYTES) {
    throw new InputError(`This link is longer than the limit of ${formatBytes(MAX_LINK_BYTES)}.`);
  }
  const parts = new URLSearchParams(asSent(fragment));
  const version = Number(parts.get('v'));
  if (version > LINK_VERSION) {
    throw new InputError(
      `This link has version ${version}, from a newer perfloupe. This one reads version ${LINK_VERSION}: update it.`,
    );
  }
  if (version !== LINK_VERSION) throw damaged('it has no version');
  const view = parts.get('view');
  if (!isKind(view)) throw damaged('it names no view that perfloupe has');
  const step = Number(parts.get('step') ?? 0);
  if (!Number.isSafeInteger(step) || step < 0) throw damaged('its step is not a whole number');

  const packed = parts.get('s');
  if (packed === null && parts.size > 2) throw damaged('its scenario is missing');
  if (packed === null) return { view, step };
  const text = await unpack(packed).catch((error: unknown) => {
    throw isInputError(error) ? error : damaged('its scenario is cut short or altered');
  });
  const scenario = parseScenarioText(text);
  if (scenario.kind !== view) throw damaged('its scenario belongs to another view');
  return { view, scenario, step };
}
