import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readObjects } from '../../testing/contexts';
import { podSpec, workload } from '../../testing/objects';
import { shareParts } from './sharing';

test('equal templates in different namespaces are one object, and one that differs shares what it can', async () => {
  const specs = { a: podSpec(), b: podSpec(), c: podSpec({ hostPID: true }) };
  const { objects } = await readObjects(
    Object.entries(specs).map(([name, spec]) => workload('Deployment', `${name}/app`, spec)),
  );
  const [a, b, c] = objects.map(({ spec }) => spec.template);
  expect(b).toBe(a);
  expect(c.spec.containers).toBe(a.spec.containers);
  expect([a.spec.hostPID, c.spec.hostPID]).toEqual([undefined, true]);
});

test('sharing leaves every object equal to what it was', () => {
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 0, '', 'a'),
      fc.array(tie('tree'), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom('0', 'length', 'constructor', '__proto__'), tie('tree'), { maxKeys: 2 }),
    ),
  }));
  const property = fc.property(fc.array(tree, { minLength: 2, maxLength: 4 }), (specs) => {
    const text = JSON.stringify(specs.map((spec) => ({ kind: 'Job', metadata: { name: 'same' }, spec })));
    const objects = JSON.parse(text);
    objects.forEach(shareParts);
    expect(isDeepStrictEqual(objects, JSON.parse(text)), text).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
