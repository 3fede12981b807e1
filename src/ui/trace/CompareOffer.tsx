import { GitCompareArrows } from 'lucide-react';
import { isSameSource } from '../../base/trace-source';
import { Button } from '../kit/Button';
import { showError } from '../shell/messages';
import { useEarlierTraces } from './opening/main-session';
import { comparePair, compareWith, pairIn } from './opening/other-session';
import { useTrace, useTraceView } from './session/context';

/** For two recordings that were dropped together, or one after the other. */
export function CompareOffer() {
  const session = useTrace();
  const isComparing = useTraceView(({ compare }) => compare !== undefined);
  const [latest, earlier] = useEarlierTraces().traces;
  const pair = pairIn(session);
  const follows =
    isSameSource(latest?.source, session.source) &&
    session.source.type === 'file' &&
    earlier?.source.type === 'file';
  if (isComparing || !(pair || follows)) return null;
  return (
    <Button
      icon={GitCompareArrows}
      title={
        pair
          ? 'Compare the two recordings that you gave'
          : `Compare with ${earlier.source.name}, which was open before`
      }
      onClick={() =>
        pair ? void comparePair(pair).catch(showError) : compareWith(session, earlier.source)
      }
    >
      {pair ? 'Compare the two' : 'Compare with the last'}
    </Button>
  );
}
