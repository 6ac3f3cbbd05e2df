import { defineConfig } from 'vitest/config';
import { withQuickSpreads } from './vite.config.ts';

const QUICK = { include: ['src/**/*.test.ts'], setupFiles: ['src/testing/withoutProperties.js'], maxWorkers: 2 };

/** As in the built command line. No line moves, so the source maps still hold. */
const quickSpreads = {
  name: 'quick-spreads',
  transform: (code, id) =>
    /\/src\/.*(?<!\.test)\.ts$/.test(id) ? { code: withQuickSpreads(id, code), map: null } : null,
};

export default defineConfig(({ mode }) => ({
  plugins: [quickSpreads],
  test: {
    include: ['src/**/*.test.ts', 'e2e/**/*.test.ts'],
    // A worker keeps its modules, its compiled code and its API server from one file to the next.
    isolate: false,
    // More than two cores' worth, because the tests of e2e spend much of their time waiting for other programs.
    maxWorkers: 3,
    // With every core busy, the compiler's and the collector's own threads cost more than they bring.
    execArgv: ['--min-semi-space-size=64', '--max-semi-space-size=64', '--no-turbo-inlining', '--single-threaded-gc'],
    // Only a test that hangs should reach these, even on a busy machine.
    testTimeout: 600_000,
    hookTimeout: 600_000,
    ...(mode === 'quick' && QUICK),
  },
}));
