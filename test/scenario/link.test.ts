import { createHash } from 'node:crypto';
import { deflateSync, inflateSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeLink, encodeLink, MAX_LINK_BYTES } from '../../src/scenario/link';
import { SCENARIOS } from '../support/scenarios';

const place = { view: 'assign', scenario: SCENARIOS.assign, step: 7 };
const link = await encodeLink(place);
const packed = (text) => deflateSync(text).toString('base64url');
const refusal = (cause) => ({ name: 'InputError', message: expect.stringMatching(cause) });

test('a link gives back any text and any step', async () => {
  const anyText = fc.oneof(
    fc.string({ unit: 'binary', size: 'medium' }),
    // Half a surrogate pair, which UTF-8 cannot hold.
    fc.constant('\ud83d'),
  );
  const property = fc.asyncProperty(anyText, fc.maxSafeNat(), async (events, step) => {
    const sent = { view: 'stat', scenario: { ...SCENARIOS.stat, events }, step };
    const fragment = await encodeLink(sent);
    expect(fragment).toMatch(/^[\w=&-]+$/);
    expect(await decodeLink(fragment)).toEqual(sent);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test('a link is zlib in base64url, as the manual says', async () => {
  const [head, data] = link.split('&s=');
  expect(head).toBe('v=1&view=assign&step=7');
  expect(JSON.parse(String(inflateSync(Buffer.from(data, 'base64url'))))).toEqual(place.scenario);
  expect(await decodeLink('v=1&view=ring')).toEqual({ view: 'ring', step: 0 });
});

test.each([
  ['wrapped', link.replace(/.{30}/g, '$&\r\n ')],
  ['wrapped and escaped', link.replace(/.{30}/g, '$&%0D%0A%20')],
  ['quoted in a reply', link.replace(/.{30}/g, '$&%20%3E%20')],
  ['escaped as HTML', link.replaceAll('&', '&amp;')],
  ['escaped as a whole', encodeURIComponent(link)],
  ['at the end of a sentence', `${link}).`],
  ['in quotes', `${link}%22,`],
])('opens a link that was %s', async (_, mangled) => {
  expect(await decodeLink(mangled)).toEqual(place);
});

test('a link that is cut anywhere past its view is refused', async () => {
  for (let end = 'v=1&view=assign&s'.length; end < link.length; end++) {
    await expect(decodeLink(link.slice(0, end))).rejects.toMatchObject(refusal(/is damaged/));
  }
});

test('a changed letter never opens another scenario', async () => {
  for (let at = link.indexOf('&s=') + 3; at < link.length; at++) {
    const altered = link.slice(0, at) + (link[at] === 'A' ? 'B' : 'A') + link.slice(at + 1);
    const outcome = await decodeLink(altered).catch((error) => error.name);
    expect([place, 'InputError']).toContainEqual(outcome);
  }
});

test.each([
  ['newer', link.replace('v=1', 'v=2'), /version 2, from a newer perfloupe/],
  ['around a newer scenario', `v=1&view=race&s=${packed('{"version":3}')}`, /version 3/],
  ['without a version', 'section-2', /has no version/],
  ['for an unknown view', 'v=1&view=constructor', /names no view/],
  ['for the wrong view', link.replace('assign', 'ring'), /belongs to another view/],
  ['at half a step', link.replace('step=7', 'step=0.5'), /not a whole number/],
  ['too long', link + 'A'.repeat(MAX_LINK_BYTES), /longer than the limit of 1/],
  ['a bomb', `v=1&view=race&s=${packed(Buffer.alloc(64 << 20))}`, /unpacks to more than 8/],
])('refuses a link that is %s', async (_, fragment, cause) => {
  await expect(decodeLink(fragment)).rejects.toMatchObject(refusal(cause));
});

test('makes no link that would not open', async () => {
  const digest = (seed) => createHash('sha256').update(String(seed)).digest();
  const script = Array.from({ length: 100_000 }, (_, index) => {
    const bytes = digest(index);
    return { op: 'find', pid: bytes.readUInt32LE(0) >>> 1, tid: bytes.readUInt32LE(4) >>> 1 };
  });
  const large = { view: 'threads', scenario: { ...SCENARIOS.threads, script } };
  await expect(encodeLink(large)).rejects.toMatchObject(refusal(/Share it as a JSON file/));
  const wrong = { view: 'ring', scenario: { ...SCENARIOS.ring, blocks: 0 } };
  await expect(encodeLink(wrong)).rejects.toMatchObject(refusal(/blocks: must be/));
});
