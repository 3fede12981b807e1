import { defineConfig } from 'vitest/config';
import { assemblyScript } from './scripts/assemblyscript.js';

export default defineConfig({
  plugins: [assemblyScript()],
  test: {
    testTimeout: 60_000,
    maxWorkers: '100%',
    projects: [
      { extends: true, test: { name: 'engine', include: ['test/**/*.test.ts'], isolate: false } },
      {
        extends: true,
        test: {
          name: 'components',
          include: ['test/**/*.test.tsx'],
          environment: 'happy-dom',
          // Testing Library cleans up after each test only when it finds a global afterEach.
          globals: true,
        },
      },
    ],
  },
});
