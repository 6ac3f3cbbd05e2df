import { expect, test } from 'vitest';
import { adviceFor } from '../../../advice/namespaceAdvice';
import { contextWith } from '../../../testing/contexts';
import { account, namespace, podSpec, workload } from '../../../testing/objects';
import { stockSccs } from '../../../testing/randomOpenShift';

const RANGES = { first: '1000/100', second: '2000/100', root: '0/100', beyond: '2147483648/100', empty: '3000/0' };

async function verdictsOn(spec, names) {
  const { cluster } = await contextWith([
    stockSccs(),
    names.map((name) => [
      namespace(
        name,
        {},
        { 'openshift.io/sa.scc.uid-range': RANGES[name], 'openshift.io/sa.scc.mcs': `s0:c${name.length},c0` },
      ),
      account(`${name}/default`),
      workload('Deployment', `${name}/app`, spec),
    ]),
  ]);
  return names.map((name) => {
    const [{ admission, level }] = adviceFor(cluster, name).workloads.results;
    return `${admission.state} ${level}`;
  });
}

test.each([
  ['no id', {}],
  ['a uid', { runAsUser: 1005 }],
  ['an fsGroup', { fsGroup: 1000 }],
  ['an SELinux level', { seLinuxOptions: { level: 's0:c5,c0' } }],
])('a template with %s that many namespaces share fares in each as it would alone', async (_, securityContext) => {
  const [spec, names] = [podSpec({ securityContext }, {}), Object.keys(RANGES)];
  const alone = [];
  // Another name for the container makes it another template.
  for (const name of names)
    alone.push(...(await verdictsOn({ ...spec, containers: [{ name, image: 'app' }] }, [name])));
  expect(await verdictsOn(spec, names)).toEqual(alone);
  expect(new Set(alone).size).toBeGreaterThan(1);
});
