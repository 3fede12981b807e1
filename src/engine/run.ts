import { InputError } from '../base/input-error';
import type { Scenario } from '../scenario/scenario';

/** A scenario's result, as `perfloupe run` prints it. */
export async function runScenario(scenario: Scenario): Promise<object> {
  switch (scenario.kind) {
    case 'assign':
      return (await import('./areas/assign')).run(scenario);
    case 'stat':
      return (await import('./areas/stat')).run(scenario);
    case 'ring':
      return (await import('./areas/ring')).run(scenario);
    case 'threads':
      return (await import('./areas/threads')).run(scenario);
    case 'race':
      return (await import('./areas/race')).run(scenario);
    case 'trace':
      throw new InputError(
        'A "trace" scenario is a place in a trace, with nothing to run. Use `perfloupe link` to open it.',
      );
  }
}
