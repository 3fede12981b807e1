import { expect, test } from 'vitest';
import { eventsOf, noticesOf, readFiles, unpackFixture } from '../../support/events';
import { EVERY_CLASS, EVERY_CLASS_BYTES, EVERY_CLASS_TEXT } from './write-ctf2';
import { metadataOf, packetOf, struct, uint, variant } from './write-ctf2';

const metadata = metadataOf(EVERY_CLASS);
const stream = packetOf([125, EVERY_CLASS_BYTES], [2, EVERY_CLASS_BYTES]);

test("babeltrace's CTF 2 of a recording has the events of LTTng's own CTF 1.8", async () => {
  const read = async (name) => readFiles(await unpackFixture(`recorded/lttng-6.1/${name}`));
  const [first, second] = [await read('ctf.tar.xz'), await read('ctf2.tar.xz')];
  const byCpu = (trace) => eventsOf(trace).sort((a, b) => a.cpu - b.cpu);
  expect(byCpu(second)).toEqual(byCpu(first));
  expect(second).toMatchObject({ format: 'LTTng CTF', facts: first.facts, notices: [] });
});

test('decodes every field class, and finds headers by role and the clock by id', async () => {
  const event = { cpu: 3, name: 'sample', fields: EVERY_CLASS_TEXT };
  expect(eventsOf(await readFiles({ metadata, stream }))).toMatchObject([
    { ...event, ns: 5_126_000_000n },
    { ...event, ns: 5_131_000_000n },
  ]);
});

test.each(['LE', 'BE'])('reads metadata in packets (%s)', async (order) => {
  const packets = metadata.match(/[^]{1,100}/g)!.map((text) => {
    const packet = Buffer.alloc(256);
    const words = { 0: 0x75d11d57, 24: 8 * (44 + text.length), 28: 8 * 256, 40: 8 * 44 };
    for (const [at, word] of Object.entries(words)) packet[`writeUInt32${order}`](word, Number(at));
    packet[35] = 2;
    packet.write(text, 44);
    return packet;
  });
  const trace = await readFiles({ metadata: Buffer.concat(packets), stream });
  expect(eventsOf(trace)[0].fields).toEqual(EVERY_CLASS_TEXT);
});

test('opens metadata that is cut within its last fragment', async () => {
  const trace = await readFiles({ metadata: `${metadata}\x1e{"type": "eve`, stream });
  expect(trace.events.count).toBe(2);
  expect(noticesOf(trace, 'truncated')).toEqual([expect.stringContaining('metadata')]);
});

test.each([
  [metadataOf(EVERY_CLASS, { extensions: { org: { zip: {} } } }), 'needs the extension "zip"'],
  [metadataOf(EVERY_CLASS, { version: 3 }), 'it is CTF 3'],
  [metadataOf(struct({ a: 'u9' })), 'in fragment 7, the type "u9" is not declared'],
  [metadataOf(struct({ a: uint(8, { alignment: 3 }) })), '"alignment" is missing or invalid'],
  [metadataOf(struct({ a: variant({ path: ['b'] }, 'u8'), b: 'u8' })), 'refers to "b"'],
  [metadata.replace('"byte"', 'byte'), 'in fragment 2, the JSON is damaged'],
])('names what is wrong with metadata: %#', async (text, message) => {
  await expect(readFiles({ metadata: text, stream })).rejects.toThrow(message);
});
