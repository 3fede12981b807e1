import { declareEvent } from '../event-kind';

const requestEvent = (name: string, printed: string) =>
  declareEvent({
    name,
    tags: ['optional'],
    fields: {
      /** The kernel's own dev_t: the major number above 20 bits of the minor. */
      device: ['int', 'dev'],
      sector: ['word', 'sector'],
      sectors: ['int', 'nr_sector'],
      operation: ['string', 'rwbs'],
    },
    forms: [`{dev:device} {rwbs:text} ${printed}({cmd:text}) {sector} + {nr_sector} `],
  });

/** The two have the same slots. */
export const BLOCK_ISSUE = requestEvent('block_rq_issue', '{bytes} ');
export const BLOCK_COMPLETE = requestEvent('block_rq_complete', '');
