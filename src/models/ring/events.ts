import type { RingOp } from '../../scenario/ring';

/** The 16 bytes of a trailer that compare-and-swap treats as one. */
export interface Header {
  full: boolean;
  alert: boolean;
  overflow: number;
}

export type SwapSite = 'hw_perf_event_update' | 'aux_set_alert' | 'aux_reset_buffer';

/** Why the driver closes its AUX handle. */
export type EndReason = 'alert' | 'already-full' | 'overflow' | 'stop';

/** What the model reports as it goes, each just after it happened. Blocks are ring indexes. */
export type RingEvent =
  | { kind: 'ignored'; op: RingOp['op'] }
  | {
      kind: 'sample';
      block: number;
      stored: number;
      closed: number;
      lost: number;
      overwritten: number;
      alertBlock: number | null;
      racing: boolean;
    }
  | { kind: 'start'; block: number; alertBlock: number | null }
  | { kind: 'stop'; droppedAlert: boolean }
  | { kind: 'interrupt' }
  | { kind: 'tick' }
  | { kind: 'load'; site: SwapSite; block: number; header: Header; contested: boolean }
  | { kind: 'swap'; site: SwapSite; block: number; attempt: number; from: Header; alert: boolean }
  | { kind: 'retry'; site: SwapSite; block: number; attempt: number; from: Header; found: Header }
  | { kind: 'collect'; block: number; entries: number; header: Header }
  | { kind: 'caught-up'; block: number }
  | { kind: 'average'; before: number; sum: number; blocks: number; after: number }
  | { kind: 'grow'; ratio: number; wanted: number; added: number; droppedAlert: boolean }
  | { kind: 'begin'; range: number; alertBlock: number | null }
  | { kind: 'begin-full'; starting: boolean }
  | { kind: 'begin-nested' }
  | { kind: 'no-room' }
  | { kind: 'prepare'; block: number; count: number }
  | { kind: 'already-full'; block: number }
  | { kind: 'reset'; block: number; overflow: number }
  | { kind: 'end'; reason: EndReason; block: number; count: number; woke: boolean }
  | { kind: 'disarm'; block: number }
  | { kind: 'read'; block: number; count: number; fresh: number; stale: number };
