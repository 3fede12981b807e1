const GROUPED = /^[1-9]\d{0,2}([.,\s'’_])\d{3}(\1\d{3})*$/;
const PLAIN = /^(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;

/**
 * A number with either decimal mark, or in groups of three. NaN for anything else, and for `1,500`
 * where fractions are allowed: that is 1.5 to some and 1500 to others.
 */
export function typedNumber(typed: string, allowsFractions: boolean): number {
  const text = typed.trim();
  if (allowsFractions && /^[1-9]\d{0,2}[.,]\d{3}$/.test(text)) return Number(text);
  if (GROUPED.test(text)) return Number(text.replaceAll(/\D/g, ''));
  return PLAIN.test(text) ? Number(text.replace(',', '.')) : NaN;
}
