import { defineConfig } from '@playwright/test';
import { findFirefox } from '../.ci/tools.mjs';
import { LAUNCH_OPTIONS } from './support/chromium.js';

export default defineConfig({
  testDir: 'browser',
  outputDir: '../test-results',
  timeout: 300_000,
  expect: { timeout: 60_000 },
  // More than two cores' worth, because a test spends much of its time waiting for frames and servers.
  workers: 3,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: { viewport: { width: 1280, height: 720 }, actionTimeout: 60_000 },
  projects: [
    // Playwright drives a stock Firefox over WebDriver BiDi.
    {
      name: 'firefox',
      testMatch: 'firefox.spec.js',
      use: { browserName: 'firefox', channel: 'moz-firefox', launchOptions: { executablePath: findFirefox() } },
    },
    {
      name: 'chromium',
      testIgnore: 'firefox.spec.js',
      use: { permissions: ['clipboard-read', 'clipboard-write'], launchOptions: LAUNCH_OPTIONS },
    },
  ],
});
