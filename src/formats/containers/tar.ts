import { createTarDecoder } from 'modern-tar';
import { InputError, isInputError, messageOf } from '../../base/input-error';
import { chunksOf, streamOf, type Decompress } from '../compression/codec';
import type { Extract } from './container';

export const extract: Extract = (source, out) => {
  const untar: Decompress = async (pieces, write) => {
    const entries = streamOf(pieces).pipeThrough(createTarDecoder({ strict: true }));
    try {
      for await (const { header, body } of chunksOf(entries)) {
        if (header.type !== 'file') {
          await body.cancel();
          continue;
        }
        out.begin(header.name);
        for await (const bytes of chunksOf(body)) write(bytes);
      }
      return true;
    } catch (error) {
      if (isInputError(error)) throw error;
      if (/truncated/i.test(messageOf(error))) return false;
      throw new InputError(`The tar archive is damaged: ${messageOf(error)}`);
    }
  };
  return out.unpack(untar, 0, source.size, out.write);
};
