import fs from 'node:fs';

const HEADER = { attrsOffset: 24, dataOffset: 40, dataSize: 48, features: 72, end: 104 };
const SAMPLE_TYPE_IN_ATTR = 24;
/** IDENTIFIER, IP and TID come before a sample's time. */
const FIELDS_BEFORE_TIME = 0x10003n;
const RECORD_SAMPLE = 9;
const FINISHED_ROUND = 68;
const PAUSE_NS = 1_000_000n;

/** @param {bigint} bits */
const bitCount = (bits) => bits.toString(2).replaceAll('0', '').length;

/** The samples and round marks, and where each sample's time lies. @param {Buffer} data @param {number} timeAt */
function samplesOf(data, timeAt) {
  const samples = Buffer.alloc(data.length);
  const timeOffsets = [];
  let length = 0;
  for (let at = 0; at < data.length; at += data.readUInt16LE(at + 6)) {
    const type = data.readUInt32LE(at);
    if (type !== RECORD_SAMPLE && type !== FINISHED_ROUND) continue;
    if (type === RECORD_SAMPLE) timeOffsets.push(length + timeAt);
    length += data.copy(samples, length, at, at + data.readUInt16LE(at + 6));
  }
  return { samples: samples.subarray(0, length), timeOffsets };
}

/**
 * Writes a little-endian perf.data with its samples repeated, each copy after the one before.
 * @param {string} source @param {string} target @param {number} copies
 */
export function repeatPerfData(source, target, copies) {
  const file = fs.readFileSync(source);
  /** @param {number} at */
  const sizeAt = (at) => Number(file.readBigUInt64LE(at));
  const dataEnd = sizeAt(HEADER.dataOffset) + sizeAt(HEADER.dataSize);
  const sampleType = file.readBigUInt64LE(sizeAt(HEADER.attrsOffset) + SAMPLE_TYPE_IN_ATTR);
  const { samples, timeOffsets } = samplesOf(
    file.subarray(sizeAt(HEADER.dataOffset), dataEnd),
    8 + 8 * bitCount(sampleType & FIELDS_BEFORE_TIME),
  );
  const view = new DataView(samples.buffer, samples.byteOffset);
  const times = BigUint64Array.from(timeOffsets, (at) => view.getBigUint64(at, true)).sort();
  const shiftNs = times[times.length - 1] - times[0] + PAUSE_NS;

  // The table of features follows the records, and holds offsets into the file.
  const added = BigInt((copies - 1) * samples.length);
  const offsets = [HEADER.dataSize];
  for (const byte of file.subarray(HEADER.features, HEADER.end)) {
    for (let bit = 0; bit < bitCount(BigInt(byte)); bit++) {
      offsets.push(dataEnd + 16 * (offsets.length - 1));
    }
  }
  for (const at of offsets) file.writeBigUInt64LE(file.readBigUInt64LE(at) + added, at);

  fs.writeFileSync(target, file.subarray(0, dataEnd));
  for (let copy = 1; copy < copies; copy++) {
    for (const at of timeOffsets)
      view.setBigUint64(at, view.getBigUint64(at, true) + shiftNs, true);
    fs.appendFileSync(target, samples);
  }
  fs.appendFileSync(target, file.subarray(dataEnd));
}
