import AxeBuilder from '@axe-core/playwright';

/** A theme changes nothing but colours, and these are the rules that look at them. */
const COLOUR_RULES = ['color-contrast', 'link-in-text-block'];

async function scan(page, options) {
  const found = await page.evaluate(
    async (given) => (await window.axe.run({ ...given, resultTypes: ['violations'] })).violations,
    options,
  );
  return found.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 120)}`);
}

async function switchTo(page, colorScheme) {
  await page.emulateMedia({ colorScheme });
  await page.waitForFunction((to) => getComputedStyle(document.documentElement).colorScheme === to, colorScheme);
}

/** What axe finds on the page as it is: by every rule in the light theme, and by those about colour in the dark. */
export async function violations(page) {
  // The builder loads axe anew for each scan, which costs more than the scan. So it is used only to load it.
  if (!(await page.evaluate(() => 'axe' in window)))
    await new AxeBuilder({ page }).setLegacyMode().withRules('document-title').analyze();
  const light = await scan(page);
  await switchTo(page, 'dark');
  const dark = await scan(page, { runOnly: COLOUR_RULES });
  await switchTo(page, 'light');
  return [...light, ...dark.map((each) => `in the dark theme, ${each}`)];
}
