import {
  auxPagesByDefault,
  BLOCK_BYTES,
  roundUpToPowerOfTwo,
  TRAILER_OFFSET,
} from '../../base/ring-sizes';
import type { S390Sampling } from '../../base/s390-sampling';
import type { Attr } from './attr';
import type { Header } from './header';
import { recordOptionValues } from './record-options';
import type { Reading } from './samples';
import type { SideRecords } from './side-records';

const TYPE_HARDWARE = 0;
/** The cpum_sf PMU registers itself as the raw one. */
const TYPE_RAW = 4;
const Config = { Cycles: 0n, Basic: 0xb0000n, Diagnostic: 0xbd000n } as const;
const DIAGNOSTIC_SIZE_OFFSET = TRAILER_OFFSET + 6;
const AUX_SIZE = /,(\d+)([BKMG]?)$/;

function rawMode({ type, config }: Attr): S390Sampling['mode'] {
  if (type !== TYPE_RAW) return undefined;
  if (config === Config.Diagnostic) return 'aux';
  return config === Config.Basic ? 'basic' : undefined;
}

/** The counter facility cannot sample, so sampled cycles come from the sampling facility too. */
function modeOf(attr: Attr): S390Sampling['mode'] {
  const samplesCycles =
    attr.type === TYPE_HARDWARE && attr.config === Config.Cycles && attr.rate > 0;
  return samplesCycles ? 'basic' : rawMode(attr);
}

/** As perf sizes it: by `-m ,SIZE`, or else by `-F`. A `freq=` term of the event does not count. */
function auxAreaOf({ command }: Header, attr: Attr): S390Sampling['auxArea'] {
  if (!command.includes('record')) return undefined;
  const sizes = recordOptionValues(command, 'm', 'mmap-pages').map((value) => AUX_SIZE.exec(value));
  const size = sizes.findLast((match) => match !== null);
  if (size) {
    const [, count, unit] = size;
    const unitBytes = unit ? 1024 ** 'BKMG'.indexOf(unit) : BLOCK_BYTES;
    const pages = Math.ceil((Number(count) * unitBytes) / BLOCK_BYTES);
    return { pages: roundUpToPowerOfTwo(pages), isDefault: false };
  }
  const frequency = recordOptionValues(command, 'F', 'freq').at(-1);
  // `-F max` has its number only in the attr.
  const pages = auxPagesByDefault(
    frequency === undefined ? undefined : Number(frequency) || attr.rate,
  );
  return { pages, isDefault: true };
}

function diagnosticBytesOf({ stored }: Reading, { first }: SideRecords['auxData']) {
  if (!first || first.bytes < BLOCK_BYTES) return undefined;
  const { bytes, view } = stored.offsets.read(first.offset, BLOCK_BYTES);
  // Machines up to the z13 leave the size at 0.
  return (bytes.length === BLOCK_BYTES && view.getUint16(DIAGNOSTIC_SIZE_OFFSET)) || undefined;
}

/** Undefined for a recording of another architecture. */
export function s390SamplingOf(
  reading: Reading,
  { auxData }: SideRecords,
): S390Sampling | undefined {
  const { header } = reading;
  const { arch, attrs, little } = header;
  // A killed perf wrote no architecture, but the facility's raw events give it away.
  const isS390 = arch?.startsWith('s390') ?? (!little && attrs.list.some(rawMode));
  if (!isS390) return undefined;
  const attr =
    attrs.list.find(modeOf) ??
    attrs.list.find(
      ({ hasFrequency, isDummy, isTracepoint }) => hasFrequency && !isDummy && !isTracepoint,
    );
  const mode = attr && modeOf(attr);
  return {
    mode,
    ...(attr && { [attr.hasFrequency ? 'frequency' : 'period']: attr.rate }),
    largestAuxBytes: auxData.largestBytes,
    ...(attr &&
      mode === 'aux' && {
        auxArea: auxAreaOf(header, attr),
        diagnosticBytes: diagnosticBytesOf(reading, auxData),
      }),
  };
}
