import { type Behaviour, optionAt, type Program, type Race } from './race';

/** The flags of a block's trailer: full, and alert wanted. */
export interface Header {
  f: boolean;
  a: boolean;
}

type DriverLine = 'A1' | 'A2' | 'A3' | 'A4' | 'A5';

export interface AlertState {
  a: DriverLine | null;
  headers: Header[];
  /** The driver's alert_mark. With three free blocks or fewer it equals its head. */
  mark: number;
  loaded: Header | null;
  expected: Header | null;
  /** The block that the hardware is filling. */
  position: number;
  alertPending: boolean;
  overflowing: boolean;
  /** The block whose full flag the swap wiped out. */
  wiped: number | null;
}

const READY_BLOCKS = 3;
const EMPTY: Header = { f: false, a: false };
const ARMED: Header = { f: false, a: true };
/** The block that raised this interrupt, which user space has not read yet. */
const UNREAD: Header = { f: true, a: true };

const show = (header: Header | null) => (header ? `f=${+header.f} a=${+header.a}` : '–');

function programs(fixed: boolean): Record<'A' | 'B', Program> {
  const fn = 'aux_set_alert';
  return {
    A: {
      name: 'Driver',
      role: 'asks for the next alert',
      lines: [
        { id: 'A1', code: fixed ? 'old = load_once(header)' : 'old = header', fn, fix: 'changed' },
        { id: 'A2', code: 'if old.f: A5; else new = {a:1}', fn },
        { id: 'A3', code: 'old = header  (loaded again)', fn, fix: 'removed' },
        { id: 'A4', code: 'cdsg(header, old, new) or retry', fn },
        { id: 'A5', code: 'already full: try the next', fn: 'hw_collect_aux' },
      ],
    },
    B: {
      name: 'Hardware',
      role: 'fills blocks with samples',
      lines: [
        { id: 'B1', code: 'fill block; f = 1; if a: alert', fn: 'sampling facility' },
        { id: 'B2', code: 'block is full: overflow += 1', fn: 'sampling facility' },
      ],
    },
  };
}

function swap({ headers, mark, expected }: AlertState, fixed: boolean) {
  const header = headers[mark];
  if (header.f !== expected?.f) {
    const retry = fixed ? ({ a: 'A2', loaded: header } as const) : ({ a: 'A1' } as const);
    return {
      changes: { ...retry, expected: null },
      text: `The header is now ${show(header)}, not the expected ${show(expected)}, so the swap fails and the driver thinks again.`,
    };
  }
  return {
    changes: { a: null, headers: headers.with(mark, ARMED), wiped: header.f ? mark : null },
    harm: header.f,
    text: header.f
      ? `The swap matches the second load and stores a value made from the first: block ${mark} loses its full flag, and its alert is behind the hardware.`
      : `The header is unchanged, so the swap sets the alert flag of block ${mark}.`,
  };
}

const driver = (fixed: boolean): Behaviour<AlertState, DriverLine> => ({
  A1: ({ headers, mark }) => ({
    changes: { a: 'A2', loaded: headers[mark], expected: null },
    text: `The driver loads the header of block ${mark}: ${show(headers[mark])}.`,
  }),
  A2: ({ loaded }) =>
    loaded?.f
      ? { changes: { a: 'A5' }, text: 'The block is full, so it is too late to ask for its alert.' }
      : {
          changes: fixed ? { a: 'A4', expected: loaded } : { a: 'A3' },
          text: `That copy is not full, so the driver makes the new header from it: ${show(ARMED)}.`,
        },
  A3: ({ headers, mark }) => ({
    changes: { a: 'A4', expected: headers[mark] },
    text: `The compiler loads the header again for the expected value, and gets ${show(headers[mark])}${headers[mark].f ? ', which nobody tests' : ''}.`,
  }),
  A4: (state) => swap(state, fixed),
  A5: ({ mark }) => {
    const isLast = mark + 1 === READY_BLOCKS;
    return {
      changes: { a: isLast ? null : 'A1', mark: mark + 1, loaded: null },
      text: `The driver publishes block ${mark} and ${isLast ? 'has no free block left, so perf wakes the reader and disables the event' : `tries block ${mark + 1}`}.`,
    };
  },
});

const HARDWARE: Behaviour<AlertState, 'B1' | 'B2'> = {
  B1: ({ headers, position }) => {
    const { a } = headers[position];
    return {
      changes: {
        headers: headers.with(position, { f: true, a }),
        position: position + 1,
        alertPending: a,
      },
      text: `The hardware stores the last sample of block ${position}, sets f, sees a=${+a} and ${a ? 'raises the alert' : 'moves on with no alert'}.`,
    };
  },
  B2: ({ position }) => ({
    changes: { overflowing: true },
    text: `Block ${position} is still full, so the hardware stays there and counts each sample as overflow.`,
  }),
};

function hardwareOption(state: AlertState) {
  const line = state.headers[state.position].f ? 'B2' : 'B1';
  return state.alertPending
    ? { finished: 'It has raised the next interrupt.' }
    : optionAt(HARDWARE, state.overflowing ? null : line, state, 'It drops every sample now.');
}

const ENDINGS = {
  stalled: {
    bad: true,
    label: 'Alert never fires',
    message:
      'The driver waits for an alert that is behind the hardware, and every sample is lost meanwhile.',
  },
  alerted: {
    bad: false,
    label: 'Alert fires',
    message: 'The alert was set ahead of the hardware, and it fires.',
  },
  'buffer-full': {
    bad: false,
    label: 'Buffer full, reported',
    message: 'The hardware outran the driver, which sees that and reports a full buffer.',
  },
};

/** The s390 driver loads a block's trailer twice in its compare-and-swap loop. */
export function alertSwap(fixed: boolean): Race<AlertState, keyof typeof ENDINGS> {
  const driving = driver(fixed);
  return {
    programs: programs(fixed),
    setting:
      'The interrupt handler has published block 3 and wants the next alert from block 0, which the hardware is filling.',
    start: {
      a: 'A1',
      headers: [...Array<Header>(READY_BLOCKS).fill(EMPTY), UNREAD],
      mark: 0,
      loaded: null,
      expected: null,
      position: 0,
      alertPending: false,
      overflowing: false,
      wiped: null,
    },
    option: (state, actor) =>
      actor === 'A'
        ? optionAt(driving, state.a, state, 'The handler has returned.')
        : hardwareOption(state),
    variables: (state) => [
      { name: 'header', value: state.mark < READY_BLOCKS ? show(state.headers[state.mark]) : '–' },
      { name: 'alert', value: state.alertPending ? 'pending' : 'none' },
      { name: 'alert_mark', value: state.mark < READY_BLOCKS ? `${state.mark}` : '–', owner: 'A' },
      { name: 'tested', value: show(state.loaded), owner: 'A' },
      { name: 'expected', value: show(state.expected), owner: 'A' },
    ],
    endings: ENDINGS,
    endingOf({ alertPending, mark }) {
      if (alertPending) return 'alerted';
      return mark === READY_BLOCKS ? 'buffer-full' : 'stalled';
    },
  };
}
