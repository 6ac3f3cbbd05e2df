import { expect, test } from 'vitest';
import { readObjects } from '../../testing/contexts';
import { podSpec, workload } from '../../testing/objects';

test('equal templates in different namespaces share their containers, and one that differs keeps its own', async () => {
  const specs = { a: podSpec(), b: podSpec({}, { privileged: true }), c: podSpec() };
  const { objects } = await readObjects(
    Object.entries(specs).map(([name, spec]) => workload('Deployment', `${name}/app`, spec)),
  );
  const [a, b, c] = objects.map(({ spec }) => spec.template.spec.containers);
  expect(c).toBe(a);
  expect([a, b].map(([{ securityContext }]) => securityContext.privileged)).toEqual([undefined, true]);
});
