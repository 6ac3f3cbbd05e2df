// Invented clusters that are large in one way each. With `isNext`, each is a little changed, for `diff`.
import { account, binding, namespace, podSpec, role, rule, workload } from '../../src/testing/objects.js';

export const READ = 'get list watch';
export const WRITE = `${READ} create update patch delete deletecollection`;
export const TO_VIEW = { 'rbac.authorization.k8s.io/aggregate-to-view': 'true' };

const times = (amount, make) => Array.from({ length: amount }, (_, at) => make(at));

const app = (space, name) => [
  account(`${space}/${name}`),
  workload('Deployment', `${space}/${name}`, podSpec({ serviceAccountName: name })),
];

/** `view`, as its controller would have filled it. */
export function view() {
  const parts = [[rule(READ, 'pods services configmaps')]];
  return [
    ...parts.map((rules, at) => role(`view-part-${at}`, rules, { labels: TO_VIEW })),
    role('view', parts.flat(), {}, { aggregationRule: { clusterRoleSelectors: [{ matchLabels: TO_VIEW }] } }),
  ];
}

function* accounts(amount, isNext) {
  yield* [...view(), namespace('crowd')];
  for (const name of times(amount + (isNext ? 10 : 0), (at) => `job-${at}`))
    yield* [...app('crowd', name), binding(`crowd/${name}`, 'view', [`crowd/${name}`])];
}

export const SHAPES = { accounts };
