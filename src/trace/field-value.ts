/** A field's value with its type. A whole number that a double cannot hold exactly is a bigint. */
export type FieldValue = number | bigint | string;

/** `12`, `0x1f`, `0xffff… (schedule)`, and the enumerations of CTF: `RUNNING (0)`, `( "RUNNING" : container = 0 )`. */
const WHOLE =
  /^(?:(-?\d{1,20})|(0x[\da-f]{1,16})(?: \(.*\))?|[\w|]+ \((-?\d{1,20})\)|\(.* container = (-?\d{1,20}) \))$/i;
const FRACTION = /^-?\d+(\.\d+)?(e[-+]?\d+)?$/i;

/** Text formats have no types, so for every format the type is that of what is shown. */
export function fieldValue(text: string): FieldValue {
  const digits = WHOLE.exec(text)?.slice(1).find(Boolean);
  if (digits === undefined) return FRACTION.test(text) ? Number(text) : text;
  return Number.isSafeInteger(Number(digits)) ? Number(digits) : BigInt(digits);
}
