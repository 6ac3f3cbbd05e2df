import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { writeWorkspace } from '../sources/snapshotFormat';
import { readObjects, readWhole } from '../testing/contexts';
import { namespace } from '../testing/objects';
import { policy } from '../testing/policies';
import { pack } from './packing';

test('a cluster is packed once for all the steps of a what-if, unless one brings a policy that reads more of it', async () => {
  const current = await readWhole([namespace('shop')]);
  const first = await pack({ current });
  const reusedWith = async (step) => {
    const workspace = { current, whatIf: [step] };
    const parts = await pack(workspace);
    const bytes = await new Blob(parts).arrayBuffer();
    expect(String(gunzipSync(bytes))).toBe(writeWorkspace(workspace));
    return parts.filter((part) => first.includes(part)).length;
  };
  expect(await reusedWith({ changes: { title: 'Nothing', edits: [] } })).toBe(1);
  expect(await reusedWith({ manifests: await readObjects([namespace('new')]) })).toBe(1);
  expect(await reusedWith({ manifests: await readObjects([policy()]) })).toBe(0);
});
