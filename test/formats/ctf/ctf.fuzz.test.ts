import { expect, test } from 'vitest';
import { eventsOf, readFiles, unpackFixture } from '../../support/events';
import { fuzz } from '../../support/fuzz';
import { ctfWriter, EVERY_TYPE, everyType } from './write-ctf';
import { EVERY_CLASS, EVERY_CLASS_BYTES, metadataOf, packetOf } from './write-ctf2';

const recorded = await unpackFixture('recorded/lttng-context-lost-6.1/ctf.tar.xz');
const ctf = ctfWriter({ order: 'be', aligned: true });
const TRACES = {
  recorded: {
    metadata: recorded['ctf/kernel/metadata'],
    stream: recorded['ctf/kernel/channel0_1'].subarray(0, 2 * 4096),
  },
  'CTF 2': {
    metadata: Buffer.from(metadataOf(EVERY_CLASS)),
    stream: packetOf([1, EVERY_CLASS_BYTES], [2, EVERY_CLASS_BYTES]),
  },
  written: {
    metadata: ctf.metadata({ all: EVERY_TYPE }),
    stream: ctf.packet([everyType(1), everyType(2, true), everyType(3)]),
  },
};

test.each(
  Object.keys(TRACES).flatMap((trace) => [
    [trace, 'metadata'],
    [trace, 'stream'],
  ]),
)('a %s trace with damaged %s opens or is refused', async (trace, part) => {
  const open = async (damaged) => eventsOf(await readFiles({ ...TRACES[trace], [part]: damaged }));
  expect(await fuzz([TRACES[trace][part]], open)).toEqual([]);
});
