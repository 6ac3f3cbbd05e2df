import { defineConfig } from '@playwright/test';
import { LAUNCH_OPTIONS } from './support/chromium.js';

/** Messages between Chromium's own processes take time, and bear on no test. */
const FEWER_PROCESSES = ['--in-process-gpu', '--enable-features=NetworkServiceInProcess2'];
/** A test's page is closed before optimised code has paid for its compilation. */
const NO_OPTIMISING = '--js-flags=--no-maglev --no-turbofan --single-threaded-gc';

export default defineConfig({
  testDir: 'browser',
  outputDir: '../test-results',
  timeout: 300_000,
  expect: { timeout: 60_000 },
  // More than two cores' worth, because a test spends much of its time waiting for frames and servers.
  workers: 4,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    viewport: { width: 1280, height: 720 },
    actionTimeout: 60_000,
    permissions: ['clipboard-read', 'clipboard-write'],
    // Without a GPU, a spinner takes time from what it waits for.
    reducedMotion: 'reduce',
    launchOptions: { ...LAUNCH_OPTIONS, args: [...LAUNCH_OPTIONS.args, ...FEWER_PROCESSES, NO_OPTIMISING] },
  },
});
