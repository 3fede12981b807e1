/** The engine's API, in parts that load on first use. Every export of a part can be called from the page. */
const AREAS = {
  links: () => import('./areas/links'),
  identity: () => import('./areas/identity'),
  trace: () => import('./areas/trace'),
  locks: () => import('./areas/locks'),
  stacks: () => import('./areas/stacks'),
  time: () => import('./areas/time'),
  compare: () => import('./areas/compare'),
  sql: () =>
    import.meta.env.MODE === 'single'
      ? Promise.reject(new Error('The single file has no SQL.'))
      : import('./areas/sql'),
  stat: () => import('./areas/stat'),
  assign: () => import('./areas/assign'),
  ring: () => import('./areas/ring'),
  threads: () => import('./areas/threads'),
  race: () => import('./areas/race'),
  excerpt: () => import('./areas/excerpt'),
  recording: () => import('./areas/recording'),
};

export type Area = keyof typeof AREAS;
type Exports<A extends Area> = Awaited<ReturnType<(typeof AREAS)[A]>>;
export type Method<A extends Area> = keyof Exports<A> & string;
export type Arguments<A extends Area, M extends Method<A>> = Exports<A>[M] extends (
  ...args: infer Given
) => unknown
  ? Given
  : never;
export type Result<A extends Area, M extends Method<A>> = Exports<A>[M] extends (
  ...args: never[]
) => infer Returned
  ? Awaited<Returned>
  : never;

export async function call(area: Area, method: string, ...args: unknown[]): Promise<unknown> {
  const exports: Record<string, unknown> = await AREAS[area]();
  return (exports[method] as (...args: unknown[]) => unknown)(...args);
}
