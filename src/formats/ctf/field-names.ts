import type { Member } from './declarations';

/** CTF 1.8 knows a header's fields by these names, and CTF 2 by these roles. */
const NAMES_BY_ROLE: Record<string, Record<string, string> | undefined> = {
  'trace.packet.header': {
    'packet-magic-number': 'magic',
    'data-stream-class-id': 'stream_id',
    'data-stream-id': 'stream_instance_id',
  },
  'stream.packet.context': {
    'packet-total-length': 'packet_size',
    'packet-content-length': 'content_size',
    'default-clock-timestamp': 'timestamp_begin',
    'discarded-event-record-counter-snapshot': 'events_discarded',
    'packet-sequence-number': 'packet_seq_num',
  },
  'stream.event.header': {
    'event-record-class-id': 'id',
    'default-clock-timestamp': 'timestamp',
  },
};

/** The name that a member is shown and found by. */
export function nameIn(scope: string, { name, type, isCtf2 }: Member): string {
  if (!isCtf2) return name.replace(/^_/, '');
  const names = Object.entries(NAMES_BY_ROLE[scope] ?? {});
  const roles = (type.kind === 'integer' && type.roles) || [];
  const byRole = names.find(([role]) => roles.includes(role))?.[1];
  return byRole ?? (names.some(([, reserved]) => reserved === name) ? '' : name);
}
