import { defineConfig } from 'vitest/config';

const QUICK = { include: ['src/**/*.test.ts'], setupFiles: ['src/testing/withoutProperties.js'], maxWorkers: 2 };

export default defineConfig(({ mode }) => ({
  test: {
    include: ['src/**/*.test.ts', 'e2e/**/*.test.ts'],
    // A worker keeps its modules, its compiled code and its API server from one file to the next.
    isolate: false,
    // More than two cores' worth, because the tests of e2e spend much of their time waiting for other programs.
    maxWorkers: 3,
    execArgv: ['--max-semi-space-size=64'],
    // Only a test that hangs should reach these, even on a busy machine.
    testTimeout: 600_000,
    hookTimeout: 600_000,
    ...(mode === 'quick' && QUICK),
  },
}));
