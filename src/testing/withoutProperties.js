// For `npm run test:quick`: skips each test once it gets to a property, because those take most of the units' time.
import { TestRunner, vi } from 'vitest';

vi.mock('fast-check', async (original) => ({
  default: { ...(await original()).default, assert: () => TestRunner.getCurrentTest().context.skip() },
}));
