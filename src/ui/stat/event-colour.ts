const SERIES = 8;

/** An event has one colour and one number, in the table and in the chart. */
export function eventColour(index: number): string {
  return `var(--series-${(index % SERIES) + 1})`;
}
