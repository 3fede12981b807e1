import xz from 'xz-decompress';
import { InputError, isInputError, messageOf } from '../../base/input-error';
import { streamOf, type Decompress } from './codec';

/** The library gives XZ Embedded's status only in its message. */
const OUT_OF_INPUT = /error code 8$/;

export const decompress: Decompress = async (pieces, write) => {
  const reader = new xz.XzReadableStream(streamOf(pieces)).getReader();
  try {
    for (let next; !(next = await reader.read()).done;) write(next.value);
    return true;
  } catch (error) {
    if (OUT_OF_INPUT.test(messageOf(error))) return false;
    // The library unpacks one stream at a time, so one that is left open would block all others.
    await reader.cancel().catch(() => {});
    if (isInputError(error) || !messageOf(error).includes('error code')) throw error;
    throw new InputError(
      'The xz data is damaged or uses a rare option. Try unpacking it first: xz -d FILE',
    );
  }
};
