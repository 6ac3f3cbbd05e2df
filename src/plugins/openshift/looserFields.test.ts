import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withSccDefaults } from '../../sources/slim/sccDefaults';
import { scc } from '../../testing/objects';
import { allocated, randomProject, stockSccs } from '../../testing/randomOpenShift';
import { allocationOf } from './admission/allocation';
import { fits, tryScc } from './admission/tryScc';
import { looserFields } from './looserFields';

const ANY = { type: 'RunAsAny' };
const NON_ROOT = { type: 'MustRunAsNonRoot' };
const uids = (uidRangeMin, uidRangeMax) => ({ type: 'MustRunAsRange', uidRangeMin, uidRangeMax });
const groups = (...ranges) => ({ type: 'MustRunAs', ranges: ranges.map(([min, max]) => ({ min, max })) });
const label = (seLinuxOptions) => ({ type: 'MustRunAs', seLinuxOptions });
const drivers = (...names) => names.map((driver) => ({ driver }));
const GROUPS = [groups([1001, 1001]), groups([1000, 1001], [1003, 1004]), groups([1000, 1004]), ANY];

/** Each field's values, from the tightest to the loosest. */
const LADDERS = {
  ...Object.fromEntries(
    ['PrivilegedContainer', 'HostIPC', 'HostNetwork', 'HostPID', 'HostPorts'].map((flag) => [
      `allow${flag}`,
      [false, true],
    ]),
  ),
  allowPrivilegeEscalation: [false, undefined],
  allowedCapabilities: [[], ['NET_ADMIN'], ['ALL', 'NET_ADMIN'], ['*']],
  defaultAddCapabilities: [undefined, ['CHOWN'], ['KILL', 'CHOWN']],
  requiredDropCapabilities: [['ALL'], ['MKNOD', 'SETUID'], ['MKNOD'], undefined],
  volumes: [['none'], ['flexVolume'], ['nfs', 'flexVolume'], ['*']],
  allowedFlexVolumes: [drivers('a'), drivers('b', 'a'), []],
  allowedUnsafeSysctls: [undefined, ['kernel.msgmax'], ['kernel.msg*'], ['kernel.*'], ['*']],
  forbiddenSysctls: [['*'], ['kernel.*'], ['kernel.shm_rmid_forced'], []],
  seccompProfiles: [['runtime/default'], ['runtime/default', 'unconfined'], ['runtime/default', '*'], ['*']],
  readOnlyRootFilesystem: [true, false],
  userNamespaceLevel: ['RequirePodLevel', 'AllowHostLevel'],
  runAsUser: [{ type: 'MustRunAs', uid: 1001 }, uids(1000, 1002), uids(1, 6000), ANY],
  seLinuxContext: [label(), ANY],
  fsGroup: GROUPS,
  supplementalGroups: GROUPS,
};

/** Values that have no place on a ladder. */
const OTHERS = {
  allowHostDirVolumePlugin: [false, true],
  allowedCapabilities: [['ALL'], ['CHOWN']],
  defaultAddCapabilities: [['ALL']],
  volumes: [['secret'], ['projected']],
  forbiddenSysctls: [['kernel.msgmax'], ['net.*']],
  seccompProfiles: [[], ['docker/default'], ['unconfined']],
  runAsUser: [NON_ROOT, uids(), uids(0, 1001), { type: 'MustRunAs' }],
  seLinuxContext: [label({ type: 'spc_t' }), label({ level: 's0:c3,c4' }), {}],
  fsGroup: [groups(), { type: 'Other' }],
  supplementalGroups: [groups()],
};

const read = (fields) => withSccDefaults(scc('custom', fields));
const fieldsOf = (before, after) => looserFields(read(before), read(after)).map(({ field }) => field);
const valuesOf = (field) => [...(LADDERS[field] ?? []), ...(OTHERS[field] ?? [])];
const FIELDS = Object.keys({ ...LADDERS, ...OTHERS });
const randomFields = fc.record(Object.fromEntries(FIELDS.map((field) => [field, fc.constantFrom(...valuesOf(field))])));

const podWith = ({ container, ...spec }) => ({
  spec: { hostUsers: false, ...spec, containers: [{ name: 'one', ...container }] },
});

/** Each asks for one thing, so that no other field hides the one that changed. */
const PLAIN_PODS = [
  ...[{}, { hostIPC: true }, { hostNetwork: true }, { hostPID: true }, { hostUsers: true }],
  { container: { ports: [{ hostPort: 80 }] } },
  ...[
    { nfs: {} },
    { hostPath: {} },
    { secret: {} },
    ...drivers('a', 'b', 'c').map((flexVolume) => ({ flexVolume })),
  ].map((source) => ({ volumes: [{ name: 'data', ...source }] })),
  ...[
    ...[0, 1, 1000, 1001, 1002, 1003, 5000, 5001, 7000].flatMap((id) => [
      { runAsUser: id },
      { fsGroup: id },
      { supplementalGroups: [id] },
    ]),
    ...['kernel.msgmax', 'kernel.msgmnb', 'kernel.sem', 'kernel.shm_rmid_forced', 'net.ipv4.tcp_rmem', 'vm.x'].map(
      (name) => ({ sysctls: [{ name }] }),
    ),
    ...[{ level: 's0:c1,c2' }, { level: 's0:c4,c3' }, { type: 'spc_t', level: 's0:c1,c2' }].map((seLinuxOptions) => ({
      seLinuxOptions,
    })),
    ...['RuntimeDefault', 'Unconfined', 'Localhost'].map((type) => ({ seccompProfile: { type } })),
    { runAsNonRoot: false },
  ].map((securityContext) => ({ securityContext })),
  ...[
    ...[{ privileged: true }, { allowPrivilegeEscalation: true }, { readOnlyRootFilesystem: false }],
    ...['NET_ADMIN', 'ALL', 'CHOWN', 'KILL', 'BPF'].map((name) => ({ capabilities: { add: [name] } })),
  ].map((securityContext) => ({ container: { securityContext } })),
].map(podWith);

const templatesIn = (project) =>
  project.flat().flatMap(({ spec }) => (spec?.jobTemplate?.spec ?? spec)?.template ?? []);

test('a field is named whenever it lets a pod fit that did not', () => {
  const allocation = allocationOf(allocated('shop'));
  const change = fc
    .constantFrom(...FIELDS)
    .chain((field) => fc.tuple(fc.constant(field), fc.constantFrom(...valuesOf(field))));
  const seen = new Set();
  const property = fc.property(randomFields, change, randomProject, (fields, [field, value], project) => {
    const [before, after] = [read(fields), read({ ...fields, [field]: value })];
    const isNew = (pod) => fits(tryScc(pod, after, allocation)) && !fits(tryScc(pod, before, allocation));
    if (![...PLAIN_PODS, ...templatesIn(project)].some(isNew)) return;
    seen.add(field);
    expect(looserFields(before, after).map((each) => each.field)).toContain(field);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
  // Required drops are filled in, and refuse no pod.
  expect(FIELDS.filter((field) => !seen.has(field))).toEqual(['requiredDropCapabilities']);
});

test('an SCC is no looser than itself, nor is a copy with any of its fields tightened', () => {
  const steps = fc.record(Object.fromEntries(FIELDS.map((field) => [field, fc.nat(2)])));
  const property = fc.property(randomFields, steps, (fields, down) => {
    const tightened = Object.entries(fields).map(([field, value]) => {
      const rung = LADDERS[field]?.indexOf(value) ?? -1;
      return [field, rung < 0 ? value : LADDERS[field][Math.max(0, rung - down[field])]];
    });
    expect(fieldsOf(fields, fields)).toEqual([]);
    expect(fieldsOf(fields, Object.fromEntries(tightened))).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each(Object.entries(LADDERS))('every step up in %s names that field alone', (field, ladder) => {
  const base = { volumes: ['flexVolume'] };
  for (const [rung, value] of ladder.slice(1).entries())
    expect(fieldsOf({ ...base, [field]: ladder[rung] }, { ...base, [field]: value })).toEqual([field]);
});

test.each([
  ['defaultAllowPrivilegeEscalation', false, undefined],
  ['defaultAddCapabilities', [], ['CHOWN']],
  ['seccompProfiles', ['runtime/default'], []],
  ['seccompProfiles', ['runtime/default', 'unconfined'], ['unconfined', 'runtime/default']],
  ['runAsUser', ANY, { type: 'MustRunAs', uid: 0 }],
  ['seLinuxContext', ANY, label({ type: 'spc_t' })],
])('%s fills in less protection from %j to %j', (field, from, to) => {
  const base = { allowPrivilegeEscalation: true, allowedCapabilities: ['*'] };
  expect(fieldsOf({ ...base, [field]: from }, { ...base, [field]: to })).toEqual([field]);
});

test.each([
  [{ volumes: ['nfs', 'secret'] }, { volumes: ['secret', 'nfs'], priority: 9, users: ['ann'], groups: ['all'] }],
  [{ allowPrivilegeEscalation: undefined }, { allowPrivilegeEscalation: true, defaultAllowPrivilegeEscalation: true }],
  [{ defaultAllowPrivilegeEscalation: false }, {}],
  [{ defaultAddCapabilities: ['CHOWN'] }, { allowedCapabilities: ['CHOWN'] }],
  [{ seccompProfiles: ['docker/default'] }, { seccompProfiles: ['runtime/default'] }],
  [{ allowedFlexVolumes: drivers('a') }, {}],
  [{ allowedUnsafeSysctls: ['kernel.*'], forbiddenSysctls: ['kernel.sem'] }, {}],
  [{}, { allowedUnsafeSysctls: ['kernel.shm_rmid_forced'] }],
  [{ fsGroup: groups([1, 5], [6, 9]) }, { fsGroup: groups([1, 9]) }],
  [{ runAsUser: ANY }, { runAsUser: uids() }],
  [{ runAsUser: ANY }, { runAsUser: NON_ROOT }],
  [{ seLinuxContext: label({ level: 's0:c1,c2' }) }, { seLinuxContext: label({ level: 's0:c2,c1' }) }],
])('nothing is looser from %j to %j', (before, after) => expect(fieldsOf(before, after)).toEqual([]));

test('each field comes with both of its values', () => {
  const [restricted, nonRoot] = stockSccs().filter(({ kind }) => kind === 'SecurityContextConstraints');
  expect(looserFields(restricted, { ...nonRoot, fsGroup: undefined })).toEqual([
    { field: 'runAsUser', from: '{"type":"MustRunAsRange"}', to: '{"type":"MustRunAsNonRoot"}' },
    { field: 'fsGroup', from: '{"type":"MustRunAs"}', to: 'unset' },
  ]);
});
