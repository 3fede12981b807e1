import { Term } from '../kit/Term';

const HINTS = {
  'Interrupt delay': 'From the hardware’s alert to its handler, when nothing stalls.',
  'Reader delay':
    'From perf core’s wakeup to the start of perf record’s copy, when nothing stalls.',
  Jitter: 'Each interrupt delay grows by an even draw from 0 to this. The seed fixes the draws.',
  'Tick every': 'How often perf core disables and re-enables the PMU. Only then can the ring grow.',
  'Reader pace':
    'Blocks that the reader copies in a second; 0 is no limit. The tail moves when a copy ends.',
  Tail: 'aux_tail: the blocks that the reader has consumed. Like the other counters it never wraps, and names a block modulo the size.',
  Head: 'aux_head: the blocks published to the reader. The driver takes a copy whenever it obtains a handle.',
  'Alert mark': 'The block that is to raise the next alert when it fills.',
  'Empty mark': 'The last block whose trailer is reset. The hardware gets no further.',
  'Driver at': 'TEAR_REG: the next block that the handler will look at.',
  'Overflow average': 'Samples lost for each block handled. It decides how much the ring grows.',
  TEAR: 'Table-entry address register: the physical address of the table entry that the hardware is at.',
  DEAR: 'Data-entry address register: the physical address at which the next sample goes.',
  Dropped: 'Taken while the next block was still full. They only add to its overflow count.',
  Overwritten: 'Stored, but written over after a restart before anyone read them.',
  'Stale slots read': 'Published and read although they held no new sample.',
  Swaps: 'Attempts at compare-and-swap on the 16-byte header of a trailer.',
};

export function RingTerm({ name }: { name: keyof typeof HINTS }) {
  return <Term hint={HINTS[name]}>{name}</Term>;
}
