import type { RingScenario } from '../../scenario/ring';
import { Hint, Section } from '../kit/Workbench';

/** Tells what a perf.data gave the ring from what had to be assumed. */
export function RecordingNotes({ name, given, assumed }: NonNullable<RingScenario['recording']>) {
  return (
    <Section title="From your recording">
      <p style={{ overflowWrap: 'anywhere' }}>
        <strong>{name}</strong> gives {given.join('; ') || 'no settings of a ring'}.
      </p>
      {assumed.length > 0 && <Hint>Assumed until you change them: {assumed.join('; ')}.</Hint>}
    </Section>
  );
}
