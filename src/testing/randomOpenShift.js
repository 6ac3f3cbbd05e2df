import fc from 'fast-check';
import { account, binding, namespace, role, scc, useScc, workload } from './objects';

const maybe = (...values) => fc.constantFrom(undefined, undefined, undefined, ...values);
const rarely = (...values) => fc.constantFrom(...Array(8).fill(undefined), ...values);
const ANY = { type: 'RunAsAny' };
const STRICT = {
  volumes: ['configMap', 'emptyDir', 'projected', 'secret'],
  allowedCapabilities: ['NET_BIND_SERVICE'],
  fsGroup: { type: 'MustRunAs' },
};

/** Likenesses of the stock SCCs, each with its role; everyone may use restricted-v2. */
export const stockSccs = () => {
  const sccs = [
    scc('restricted-v2', { ...STRICT, groups: ['system:authenticated'] }),
    scc('nonroot-v2', { ...STRICT, runAsUser: { type: 'MustRunAsNonRoot' }, fsGroup: ANY }),
    scc('anyuid', {
      ...STRICT,
      priority: 10,
      runAsUser: ANY,
      fsGroup: ANY,
      seccompProfiles: [],
      allowPrivilegeEscalation: true,
      requiredDropCapabilities: ['MKNOD'],
    }),
    scc('privileged', {
      ...Object.fromEntries(
        [
          'HostDirVolumePlugin',
          'HostNetwork',
          'HostPID',
          'HostPorts',
          'PrivilegedContainer',
          'PrivilegeEscalation',
        ].map((flag) => [`allow${flag}`, true]),
      ),
      runAsUser: ANY,
      seLinuxContext: ANY,
      requiredDropCapabilities: [],
      allowedCapabilities: ['*'],
      allowedUnsafeSysctls: ['*'],
      seccompProfiles: ['*'],
    }),
  ];
  return sccs.flatMap((each) => [
    each,
    role(`system:openshift:scc:${each.metadata.name}`, [useScc(each.metadata.name)]),
  ]);
};

export const allocated = (name, labels) =>
  namespace(name, labels, { 'openshift.io/sa.scc.uid-range': '5000/100', 'openshift.io/sa.scc.mcs': 's0:c1,c2' });

export const sccBinding = (path, name, ...subjects) => binding(path, `system:openshift:scc:${name}`, subjects);

const common = {
  runAsUser: maybe(0, 1001, 5001),
  runAsNonRoot: rarely(true, false),
  seLinuxOptions: rarely({ type: 'spc_t' }),
};
const container = (name) =>
  fc.record({
    name: fc.constant(name),
    ports: rarely([{ containerPort: 80, hostPort: 80 }]),
    securityContext: fc.record({
      ...common,
      privileged: rarely(true),
      allowPrivilegeEscalation: rarely(true),
      capabilities: rarely({ add: ['NET_ADMIN', 'NET_BIND_SERVICE'] }, { drop: ['ALL'] }),
      seccompProfile: rarely({ type: 'Unconfined' }, { type: 'RuntimeDefault' }),
    }),
  });

const spec = fc.record({
  serviceAccountName: fc.constantFrom('default', 'app'),
  hostPID: fc.constantFrom(...Array(15).fill(undefined), true),
  volumes: rarely([{ name: 'data', nfs: {} }], [{ name: 'data', hostPath: { path: '/' } }]),
  securityContext: fc.record({
    ...common,
    fsGroup: maybe(1001),
    sysctls: rarely([{ name: 'kernel.msgmax', value: '1' }]),
  }),
  containers: fc.oneof(fc.tuple(container('one')), fc.tuple(container('one'), container('two'))),
});

const someWorkload = fc.tuple(fc.constantFrom('Deployment', 'CronJob', 'StatefulSet'), spec, rarely('anyuid', 'gone'));
const subjects = fc.subarray(['shop/default', 'shop/app', 'other/app', '@system:serviceaccounts:shop'], {
  minLength: 1,
});

/** The namespace `shop`, with random workloads, SCC grants and perhaps a custom SCC. */
export const randomProject = fc
  .tuple(
    fc.array(someWorkload, { minLength: 1, maxLength: 3 }),
    fc.array(fc.tuple(fc.constantFrom('anyuid', 'privileged', 'nonroot-v2'), subjects), { maxLength: 2 }),
    maybe(
      { priority: 5, defaultAddCapabilities: ['CHOWN'] },
      { runAsUser: ANY },
      { priority: 20, readOnlyRootFilesystem: true },
    ),
  )
  .map(([workloads, grants, custom]) => [
    stockSccs(),
    allocated('shop'),
    ['shop/default', 'shop/app'].map((path) => account(path)),
    custom ? [scc('custom', { ...STRICT, ...custom, users: ['system:serviceaccount:shop:app', 'someone'] })] : [],
    grants.map(([name, named], index) => sccBinding(`shop/grant-${index}`, name, ...named)),
    workloads.map(([kind, podSpec, required], index) => {
      const made = workload(kind, `shop/app-${index}`, podSpec);
      const { template } = made.spec.jobTemplate?.spec ?? made.spec;
      if (required) template.metadata.annotations = { 'openshift.io/required-scc': required };
      return made;
    }),
  ]);
