import { defineConfig } from '@playwright/test';
import { LAUNCH_OPTIONS } from './support/chromium.js';

export default defineConfig({
  testDir: 'browser',
  outputDir: '../test-results',
  timeout: 180_000,
  expect: { timeout: 20_000 },
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    viewport: { width: 1280, height: 720 },
    actionTimeout: 20_000,
    permissions: ['clipboard-read', 'clipboard-write'],
    launchOptions: LAUNCH_OPTIONS,
  },
});
