import { object } from './objects.js';

// Admission policies of each make. Each takes the fields that differ from a plain, enforcing one.
const ADMISSION = 'admissionregistration.k8s.io/v1';

export const matching = (resources, fields) => ({
  apiGroups: [''],
  apiVersions: ['v1'],
  operations: ['CREATE', 'UPDATE'],
  resources: resources.split(' '),
  ...fields,
});
export const checks = (...expressions) => expressions.map((expression) => ({ expression }));
export const label = (key, operator, ...values) => ({ matchExpressions: [{ key, operator, values }] });

const maker =
  (apiVersion, kind, plain, path = 'guard') =>
  (spec, name = path) =>
    object(apiVersion, kind, name, { spec: { ...plain, ...spec } });

const CEL = { matchConstraints: { resourceRules: [matching('pods')] }, validations: checks('1 < 2') };
export const policy = maker(ADMISSION, 'ValidatingAdmissionPolicy', CEL);
export const policyBinding = maker(ADMISSION, 'ValidatingAdmissionPolicyBinding', {
  policyName: 'guard',
  validationActions: ['Deny'],
});
export const mutatingPolicy = maker(ADMISSION, 'MutatingAdmissionPolicy', { matchConstraints: CEL.matchConstraints });
export const mutatingBinding = maker(ADMISSION, 'MutatingAdmissionPolicyBinding', { policyName: 'guard' });

export const hook = (fields) => ({
  name: 'a.example.com',
  admissionReviewVersions: ['v1'],
  sideEffects: 'None',
  clientConfig: { service: { namespace: 'ops', name: 'hook' } },
  rules: [matching('configmaps')],
  ...fields,
});
export const webhooks = (hooks, kind = 'Validating') =>
  object(ADMISSION, `${kind}WebhookConfiguration`, 'guard', { webhooks: hooks });

export const constraint = maker('constraints.gatekeeper.sh/v1beta1', 'K8sAllowedRepos', {});
export const template = maker('templates.gatekeeper.sh/v1', 'ConstraintTemplate', {});
export const config = maker('config.gatekeeper.sh/v1alpha1', 'Config', {}, 'gatekeeper-system/config');

export const anyOf = (...filters) => ({ any: filters.map((resources) => ({ resources })) });
export const kyvernoRule = (fields) => ({
  name: 'r',
  match: anyOf({ kinds: ['Pod'] }),
  validate: { pattern: { spec: { hostPID: false } } },
  ...fields,
});
export const clusterPolicy = maker('kyverno.io/v1', 'ClusterPolicy', {
  validationFailureAction: 'Enforce',
  rules: [kyvernoRule()],
});
export const celPolicy = maker('policies.kyverno.io/v1', 'ValidatingPolicy', CEL);
export const exception = maker(
  'kyverno.io/v2',
  'PolicyException',
  { exceptions: [{ policyName: 'guard', ruleNames: ['r'] }], match: anyOf({ namespaces: ['dev'] }) },
  'ops/pass',
);
export const celException = maker(
  'policies.kyverno.io/v1',
  'PolicyException',
  { policyRefs: [{ name: 'guard', kind: 'ValidatingPolicy' }] },
  'ops/pass',
);
