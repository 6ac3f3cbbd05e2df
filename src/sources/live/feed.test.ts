import fc from 'fast-check';
import { expect, test } from 'vitest';
import { groupBy } from '../../model/collections';
import { pod } from '../../testing/objects';
import { Feed } from './feed';

const event = fc.record({
  namespace: fc.constantFrom('a', 'b', 'c'),
  name: fc.constantFrom('x', 'y', 'z'),
  nodeName: fc.constantFrom('one', 'two'),
  isDeleted: fc.boolean(),
});

test('a feed’s list holds its objects after any events, and a list that was handed out never changes', () =>
  fc.assert(
    fc.property(fc.array(event, { maxLength: 30 }), (events) => {
      const feed = new Feed('Pod');
      for (const { namespace, name, nodeName, isDeleted } of events) {
        const earlier = feed.known();
        const copy = structuredClone(earlier.byNamespace);
        const hasChanged = feed.apply(pod(`${namespace}/${name}`, { nodeName }), isDeleted);
        const { all, byNamespace } = feed.known();
        expect(feed.known() !== earlier).toBe(hasChanged);
        expect(earlier.byNamespace).toEqual(copy);
        expect(new Set(all)).toEqual(new Set(feed.objects.values()));
        expect(byNamespace).toEqual(groupBy(all, ({ metadata }) => metadata.namespace));
      }
    }),
    { seed: 1, numRuns: 30 },
  ));
