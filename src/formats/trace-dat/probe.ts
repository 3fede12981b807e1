import { hasMagic } from '../magic';

export const probe = (head: Uint8Array): boolean => hasMagic(head, '\x17\x08\x44tracing');
