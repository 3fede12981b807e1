import type { ReactNode } from 'react';
import { NumberField } from '../kit/fields';

interface TimeFieldProps {
  label: ReactNode;
  us: number;
  onChange: (us: number) => void;
  minMs?: number;
  maxMs?: number;
}

/** Shows milliseconds, and keeps whole microseconds. */
export function TimeField({ label, us, onChange, minMs = 0, maxMs = 3_600_000 }: TimeFieldProps) {
  return (
    <NumberField
      label={label}
      unit="ms"
      min={minMs}
      max={maxMs}
      step={0.001}
      value={us / 1000}
      onChange={(ms) => onChange(Math.round(1000 * ms))}
    />
  );
}
