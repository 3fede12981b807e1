import { Machine, padTo } from '../tracepoint/build';
import { PerfWriter, SAMPLE, USUAL } from './build';

const FREQ = 10;
const SAMPLE_ID_ALL = 18;

/** A perf.data of the sampling facility. Without `options` it lacks the features, as after a kill. */
export function s390Recording({
  options = undefined as string | undefined,
  arch = 's390x',
  type = 4,
  config = 0xbd000,
  rate = 4000,
  hasFrequency = true,
  copiedBlocks = 64,
}) {
  const machine = new Machine(false, 8);
  const perf = new PerfWriter(machine);
  const { u32, u64 } = machine;
  const string = (text) => machine.sized(4, padTo(`${text}\0`, 8));
  const words = `/usr/bin/perf record ${options}`.split(' ');
  const features = [
    perf.record(80, [u64(6), string(arch)]),
    perf.record(80, [u64(11), u32(words.length), words.map(string)]),
  ];
  // A full block's trailer, with entries of 32 and 159 bytes.
  const block = Buffer.alloc(4096).fill(Buffer.from('a00000000020009f', 'hex'), 4032, 4040);
  const blocks = Array(copiedBlocks).fill(block);
  const auxtrace = [perf.record(71, [u64(4096 * copiedBlocks, 0, 0), u32(4, 0, 4, 0)]), blocks];
  const flags = hasFrequency ? [FREQ, SAMPLE_ID_ALL] : [SAMPLE_ID_ALL];
  const attr = perf.attr({ type, config, period: rate, flags, sampleType: USUAL - SAMPLE.raw });
  return perf.pipe([options ? features : [], copiedBlocks > 0 ? auxtrace : []], { attrs: [attr] });
}
