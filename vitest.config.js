import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';
import { withQuickSpreads } from './vite.config.ts';

const QUICK = { include: ['src/**/*.test.ts'], setupFiles: ['src/testing/withoutProperties.js'], maxWorkers: 2 };

/** Vite reaches an import through a getter at each use. No export ever changes, so it is enough to do that once. */
const withPlainImports = (code) =>
  code.replace(
    /^import (\{[^}]*\}) from ("\.[^"]*");/gm,
    (_, names, from, at) => `import * as at${at} from ${from}; const ${names.replaceAll(' as ', ': ')} = at${at};`,
  );

/** As in the built command line. No line moves, so the source maps still hold. */
const asBuilt = {
  name: 'as-built',
  transform: (code, id) =>
    /\/src\/.*(?<!\.test)\.ts$/.test(id) ? { code: withPlainImports(withQuickSpreads(id, code)), map: null } : null,
};

/** These wait for servers or take long. With the many small files last, both cores are busy to the end. */
const EARLY = /e2e\/(?!cases)|incompleteInput|warmStart|hiddenNames/;

class SlowFirst extends BaseSequencer {
  async sort(files) {
    return (await super.sort(files)).sort((a, b) => EARLY.test(b.moduleId) - EARLY.test(a.moduleId));
  }
}

export default defineConfig(({ mode }) => ({
  plugins: [asBuilt],
  test: {
    include: ['src/**/*.test.ts', 'e2e/**/*.test.ts'],
    // A worker keeps its modules, its compiled code and its API server from one file to the next.
    isolate: false,
    sequence: { sequencer: SlowFirst },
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
