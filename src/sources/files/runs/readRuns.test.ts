import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NOW } from '../../../testing/contexts';
import { demo } from '../../demo/demo';
import { FileContent } from '../documents';
import { readJson } from '../json';
import { packRun } from './packing';
import { withoutRuns } from './readRuns';

const withMetadata = (object, more) => ({ ...object, metadata: { ...object.metadata, ...more } });
const STORED = demo(NOW).current.objects.map((each) => withMetadata(each, { resourceVersion: '1' }));
const DEPLOYMENT = STORED.find(({ kind }) => kind === 'Deployment');

const stored = fc.constantFrom(...STORED);
const odd = fc.oneof(
  stored.map((each) => withMetadata(each, { resourceVersion: undefined, uid: undefined })),
  stored.map((each) => withMetadata(each, { namespace: undefined })),
  stored.map((each) => withMetadata(each, { name: undefined, generateName: 'made-' })),
  stored.map((each) => withMetadata(each, { name: 7 })),
  stored.map((each) => withMetadata(each, { name: `größe-${each.metadata.name}` })),
  stored.map((each) => withMetadata(each, { labels: JSON.parse('{"__proto__":"x"}') })),
  fc.constantFrom('Secret', 'Service', 'Node').map((kind) => ({ ...DEPLOYMENT, apiVersion: 'v1', kind })),
  // A detail keeps a null, which also stands for a shared part.
  fc.constantFrom(null, 0, 1, [null], [1]).map((more) => ({ ...DEPLOYMENT, spec: { ...DEPLOYMENT.spec, more } })),
  fc.array(stored, { maxLength: 3 }).map((items) => ({ apiVersion: 'v1', kind: 'List', items })),
);
const items = fc.array(fc.oneof({ weight: 3, arbitrary: stored }, odd), { minLength: 60, maxLength: 120 });

const HELPERS = {
  working: async (run) => packRun(run),
  failing: () => Promise.reject(new Error('out of memory')),
  hanging: () => new Promise(() => {}),
};

async function read(text, packing) {
  const [content, bytes] = [new FileContent('all.json', 'default', new Map()), new TextEncoder().encode(text)];
  const startHelper = () => ({ packRun: packing, stop() {} });
  const sizes = { run: 1500, leastRuns: 2, searched: 1500 };
  const rest = packing ? await withoutRuns(bytes, content, startHelper, () => {}, sizes) : bytes;
  readJson(
    rest,
    text.slice(0, 50),
    (value, list) => content.add(value, list),
    () => {},
  );
  return { content, share: 1 - rest.length / bytes.length };
}

test.each(Object.keys(HELPERS))('beside a %s helper, a list gives what it gives to one thread', async (name) => {
  const shares = [];
  const property = fc.asyncProperty(items, fc.constantFrom(0, 2), async (all, indent) => {
    const text = JSON.stringify({ apiVersion: 'v1', items: all, kind: 'List' }, null, indent);
    const { content, share } = await read(text, HELPERS[name]);
    expect(content).toStrictEqual((await read(text)).content);
    shares.push(share);
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
  expect(shares.filter((share) => share > 0.8).length).toBeGreaterThan(10);
});

test('the items of a typed list get its kind on both threads', async () => {
  const pods = Array.from({ length: 200 }, (_, at) => ({ metadata: { name: `p${at}`, namespace: 'a', uid: 'u' } }));
  const text = JSON.stringify({ kind: 'PodList', apiVersion: 'v1', items: pods });
  const { content, share } = await read(text, HELPERS.working);
  expect(share).toBeGreaterThan(0.8);
  expect(content.objects.map(({ kind, metadata }) => kind + metadata.name)).toEqual(pods.map((_, at) => `Podp${at}`));
});

test('a fault in the helper’s share is named as it is without one', async () => {
  const text = JSON.stringify({ items: STORED }, null, 2);
  const at = text.indexOf('"kind"', text.length * 0.9);
  await expect(read(`${text.slice(0, at)}?${text.slice(at)}`, HELPERS.working)).rejects.toThrow(/is not valid JSON/);
  await expect(read(text.slice(0, at), HELPERS.working)).rejects.toThrow(/is cut off/);
});
