import { hasMagic } from '../magic';

/** The second is the first in big-endian order; the last two are the first format, which is refused. */
const MAGICS = ['PERFILE2', '2ELIFREP', 'PERFFILE', 'ELIFFREP'];

export const magicOf = (head: Uint8Array) => MAGICS.find((magic) => hasMagic(head, magic));

export const probe = (head: Uint8Array): boolean => magicOf(head) !== undefined;
