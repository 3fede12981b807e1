import type { RingScenario } from '../../scenario/ring';

/** The view has no field for the growth limit, so it follows a size that is set above it. */
export function withRoom(scenario: RingScenario): RingScenario {
  const { mode, blocks = 0, maxBlocks = Infinity } = scenario;
  return mode === 'basic' && maxBlocks < blocks ? { ...scenario, maxBlocks: blocks } : scenario;
}
