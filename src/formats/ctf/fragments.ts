/** CTF 2's metadata, a sequence of JSON fragments, as the blocks that CTF 1.8 declares. */
import * as v from 'valibot';
import { InputError, isInputError } from '../../base/input-error';
import type { Block } from './declarations';
import { count, FieldClasses, parse } from './field-classes';
import { FRAGMENT_START } from './probe';

const text = v.optional(v.string());
const id = v.optional(count, 0);
const FRAGMENT = v.looseObject({ type: v.string() });
const PREAMBLE = v.object({
  version: v.number(),
  uuid: v.optional(v.array(v.number())),
  extensions: v.optional(v.record(v.string(), v.record(v.string(), v.unknown())), {}),
});
const ALIAS = v.object({ name: v.string(), 'field-class': v.unknown() });
const integer = v.pipe(v.number(), v.integer());
const TRACE = v.object({
  uid: text,
  environment: v.optional(v.record(v.string(), v.union([v.string(), integer])), {}),
});
const CLOCK = v.object({
  id: v.string(),
  uid: text,
  frequency: count,
  'offset-from-origin': v.optional(v.object({ seconds: v.optional(integer, 0), cycles: id }), {}),
});
const STREAM = v.object({ id, 'default-clock-class-id': text });
const EVENT = v.object({ id, 'data-stream-class-id': id, name: text });

class Fragments {
  /** Every field states its own byte order, so the trace's is never used. */
  private readonly trace = block('trace', { byte_order: 'le' });
  readonly blocks = [this.trace];
  private readonly classes = new FieldClasses();

  add(json: unknown): void {
    const fragment = parse(FRAGMENT, json);
    /** `scopes` maps the name that CTF 1.8 has to that of CTF 2. */
    const withTypes = (target: Block, scopes: Record<string, string>) => {
      for (const [name, scope] of Object.entries(scopes)) {
        const fieldClass = fragment[`${scope}-field-class`];
        if (fieldClass !== undefined) target.types.set(name, this.classes.typeOf(fieldClass));
      }
      return target;
    };
    const { blocks, trace } = this;
    if (fragment.type === 'preamble') this.addPreamble(parse(PREAMBLE, json));
    else if (fragment.type === 'field-class-alias') {
      const alias = parse(ALIAS, json);
      this.classes.define(alias.name, alias['field-class']);
    } else if (fragment.type === 'trace-class') {
      const { uid, environment } = parse(TRACE, json);
      if (uid !== undefined) trace.values.set('uuid', uid);
      withTypes(trace, { 'packet.header': 'packet-header' });
      blocks.push(block('env', environment));
    } else if (fragment.type === 'clock-class') {
      const { id: name, uid: uuid, frequency: freq, ...rest } = parse(CLOCK, json);
      const { seconds, cycles } = rest['offset-from-origin'];
      blocks.push(block('clock', { name, uuid, freq, offset_s: seconds, offset: cycles }));
    } else if (fragment.type === 'data-stream-class') {
      const stream = parse(STREAM, json);
      const values = { id: stream.id, default_clock: stream['default-clock-class-id'] };
      blocks.push(
        withTypes(block('stream', values), {
          'packet.context': 'packet-context',
          'event.header': 'event-record-header',
          'event.context': 'event-record-common-context',
        }),
      );
    } else if (fragment.type === 'event-record-class') {
      const { 'data-stream-class-id': streamId, ...event } = parse(EVENT, json);
      const scopes = { context: 'specific-context', fields: 'payload' };
      blocks.push(withTypes(block('event', { ...event, stream_id: streamId }), scopes));
    } else throw new InputError(`CTF 2 has no fragment "${fragment.type.slice(0, 80)}"`);
  }

  private addPreamble({ version, uuid, extensions }: v.InferOutput<typeof PREAMBLE>): void {
    if (version !== 2) throw new InputError(`it is CTF ${version}; perfloupe reads 1.8 and 2`);
    // An extension may change how any field is decoded.
    const [extension] = Object.values(extensions).flatMap((named) => Object.keys(named));
    if (extension !== undefined) {
      throw new InputError(`it needs the extension "${extension.slice(0, 80)}"`);
    }
    if (uuid) this.trace.values.set('uuid', uuid.join());
  }
}

function block(kind: string, given: Record<string, string | number | undefined>): Block {
  const values: Block['values'] = new Map();
  for (const [key, value] of Object.entries(given)) {
    if (value !== undefined) values.set(key, typeof value === 'number' ? BigInt(value) : value);
  }
  return { kind, values, types: new Map() };
}

/** If the text ends inside a fragment, the blocks before it are returned. */
export function parseFragments(metadata: string): { blocks: Block[]; isCut: boolean } {
  const fragments = new Fragments();
  const texts = metadata.split(FRAGMENT_START).filter((part) => part.trim() !== '');
  for (const [index, part] of texts.entries()) {
    try {
      fragments.add(JSON.parse(part));
    } catch (error) {
      const where = `in fragment ${index + 1}`;
      if (isInputError(error)) throw new InputError(`${where}, ${error.message}`);
      if (!(error instanceof SyntaxError)) throw error;
      if (index === texts.length - 1) return { blocks: fragments.blocks, isCut: true };
      throw new InputError(`${where}, the JSON is damaged`);
    }
  }
  return { blocks: fragments.blocks, isCut: false };
}
