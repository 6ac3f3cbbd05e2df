import { chromium } from '@playwright/test';
import { LAUNCH_OPTIONS } from '../support/chromium.js';

/** Each measurement has a browser of its own, so that none inherits a heap. */
export async function withPage(use) {
  const browser = await chromium.launch(LAUNCH_OPTIONS);
  try {
    return await use(await browser.newPage({ viewport: { width: 1440, height: 900 } }));
  } finally {
    await browser.close();
  }
}

/**
 * The time from the page's next `event` (or from the start of `act`) until it has painted `text` inside `selector`.
 * It is taken in the page, so that the round trips of this script do not count.
 */
export async function timeUntil(page, { event, selector, text }, act) {
  const watching = await page.evaluateHandle(
    ([event, selector, text]) => {
      const shows = () =>
        [...document.querySelectorAll(selector)].some((each) => `${each.ariaLabel} ${each.textContent}`.includes(text));
      if (shows()) throw new Error(`${text} is there already.`);
      let startedAt = performance.now();
      if (event)
        addEventListener(
          event,
          ({ timeStamp }) => {
            startedAt = timeStamp;
          },
          { capture: true, once: true },
        );
      const time = new Promise((resolve) => {
        const check = () =>
          shows() ? setTimeout(() => resolve(performance.now() - startedAt)) : requestAnimationFrame(check);
        check();
        setTimeout(() => resolve(Number.NaN), 120_000);
      });
      return { time };
    },
    [event, selector, text],
  );
  await act();
  const time = await watching.evaluate((each) => each.time);
  if (Number.isNaN(time)) throw new Error(`${selector} never showed ${text}.`);
  return time;
}
