import { dequal } from 'dequal';
import { groupBy, sortBy, unique } from '../../model/collections';
import { joinParameters } from '../../model/detail';
import { InputError } from '../../model/errors';
import type { Iam } from '../../model/iam';
import { ofKind } from '../../model/kindList';
import { ALL_KINDS, KINDS, type Platform } from '../../model/kinds';
import type { Kind, KubeObject } from '../../model/objects';
import type { PodSecurityConfig } from '../../model/podSecurityConfig';
import type { KindCoverage, Notice, Snapshot, Source } from '../../model/snapshot';
import { describeNotice, gravestFirst, isWarning, sharedFields } from '../../model/snapshot';
import { count, formatNumber, listed } from '../../model/text';
import { UID_RANGE_ANNOTATION } from '../../model/wellKnown';
import { joinIam, resolveIam } from '../../plugins/cloud/resolve';
import { restoreIam } from '../iam/savedIam';
import type { SnapshotHeader } from '../snapshotFormat';
import type { FileContent } from './documents';
import { inferScope } from './inferScope';
import { joinObjects } from './joinObjects';
import { withScopesGuessed } from './listManifest';
import { mixingOf } from './mixing';
import { installOperators } from './olm/installOperators';
import { parametersAmong } from './parameters';
import { dropRefusedSccs } from './refusedSccs';
import { isPartOf } from './unrendered';

interface Origin {
  names: string[];
  now: string;
  defaultNamespace: string;
  mayBeEmpty?: boolean;
}

function admissionConfigOf(contents: FileContent[]): PodSecurityConfig | undefined {
  const [first, ...others] = contents.flatMap((content) => content.admissionConfig ?? []);
  const other = others.find((each) => !dequal({ ...each, name: first?.name }, first));
  if (other)
    throw new InputError(
      `${first?.name} and ${other.name} configure Pod Security differently. Give that of one server.`,
    );
  return first;
}

/** Joins files into one snapshot. */
export function assemble(all: FileContent[], problems: Notice[], origin: Origin): Snapshot {
  const unrendered = all.flatMap((content) => content.unrendered);
  const contents = all.filter(({ file }) => !isPartOf(unrendered, file));
  installOperators(contents, origin.defaultNamespace);
  for (const content of contents) dropRefusedSccs(content);
  const names = listed(unique(origin.names));
  const joined = joinObjects(contents, unrendered.length > 0);
  const { objects, customWorkloads, customPolicies } = joined;
  const mixing = mixingOf(contents, unrendered.length > 0);
  const notices = gravestFirst([
    ...unrendered.map(({ notice }) => notice),
    ...problems.filter(({ file }) => !isPartOf(unrendered, file)),
    ...droppedSecrets(contents),
    ...saidOnce(contents.flatMap((content) => noticesOfFile(content, origin.defaultNamespace))),
    ...joined.notices,
    ...(mixing ? [mixing.notice] : []),
    ...skippedKinds(contents, names, objects),
  ]);
  const header = contents.findLast((content) => content.header)?.header;
  const customResources = contents.flatMap((content) => [
    ...content.customResources,
    ...(content.header?.customResources ?? []),
  ]);
  const admissionConfig = admissionConfigOf(contents) ?? header?.admissionConfig;
  const toApply = [
    ...contents.flatMap((content) => content.header?.listed ?? []),
    ...withScopesGuessed(contents.flatMap((content) => content.listed)),
  ];
  // A Service alone bears on no access, but someone must be allowed to apply it.
  const isAppliable = toApply.length > 0 && !notices.some(isWarning);
  const isEmpty =
    !admissionConfig && !objects.length && !customWorkloads.length && !customPolicies.length && !isAppliable;
  const iam = iamOf(contents);
  const serverVersion =
    contents.findLast((content) => content.serverVersion)?.serverVersion ??
    contents.findLast(({ place, kubeletVersion }) => place && kubeletVersion)?.kubeletVersion;
  if (isEmpty && !header && !(origin.mayBeEmpty && contents.length)) {
    if (iam) throw new InputError(`${names}: IAM files add to a cluster. Give the cluster’s own files with them.`);
    const faults = notices.filter(({ type }) => type !== 'note');
    const causes = faults.slice(0, 5);
    const nothing = `${names || 'No files'}: Nothing here is of a kind that Grantmap reads, such as roles, bindings or workloads.`;
    throw new InputError(
      [
        ...(causes.some(isWarning) && faults.length <= causes.length ? [] : [nothing]),
        ...causes.map(describeNotice),
      ].join('\n'),
    );
  }
  const parameters = joinParameters([
    ...contents.map((content) => content.header?.parameters),
    parametersAmong(contents.flatMap(({ candidates }) => candidates)),
  ]);
  // They hold only for the very objects that they were saved with.
  const judgements = contents.length === 1 ? header?.judgements : undefined;
  const type = contents.some((content) => content.isExport) ? 'export' : 'manifests';
  const source: Source = {
    ...(header ? sourceOf(header, contents) : { type, name: names, readAt: origin.now }),
    ...(serverVersion && { serverVersion }),
  };
  return {
    source: mixing ? { ...source, name: names, mixedWith: mixing.mixedWith } : source,
    objects,
    ...(customWorkloads.length > 0 && { customWorkloads }),
    ...(customPolicies.length > 0 && { customPolicies }),
    ...(parameters && { parameters }),
    ...(judgements && { judgements }),
    coverage: { ...coverageOf(contents, objects), ...inferScope(contents, objects) },
    resources: header?.resources,
    ...(header?.audit && { audit: header.audit }),
    ...(header?.assumptions && { assumptions: header.assumptions }),
    ...(admissionConfig && { admissionConfig }),
    ...(iam && { iam }),
    customResources: customResources.length ? customResources : undefined,
    ...(toApply.length > 0 && { listed: toApply }),
    notices,
    fields: sharedFields(...contents.flatMap((content) => content.header ?? [])),
  };
}

function iamOf(contents: FileContent[]): Iam | undefined {
  const saved = contents.findLast(({ header }) => header?.iam)?.header?.iam;
  const [earlier, records] = [saved && restoreIam(saved), contents.flatMap(({ iam }) => iam)];
  return records.length ? joinIam(earlier, resolveIam(records)) : earlier;
}

function noticesOfFile({ file, header, notices, withoutNamespace }: FileContent, namespace: string): Notice[] {
  const all = [...(header?.notices ?? []), ...notices];
  if (withoutNamespace) {
    const message = `${count(withoutNamespace, 'object')} without a namespace went into "${namespace}". Set the default namespace to choose another.`;
    all.push({ type: 'note', file, message, namespace });
  }
  return all;
}

function droppedSecrets(contents: FileContent[]): Notice[] {
  const holding = contents.filter(({ secrets }) => secrets);
  const amount = holding.reduce((sum, { secrets }) => sum + secrets, 0);
  const file = holding.length === 1 ? holding[0]?.file : undefined;
  return amount ? [{ type: 'note', file, message: `${count(amount, 'Secret')} dropped on reading.` }] : [];
}

/** A dump gives the same harmless remark in hundreds of files. */
const saidOnce = (notices: Notice[]): Notice[] =>
  [
    ...groupBy(notices, (each) => (each.type === 'note' || each.type === 'skipped' ? each.message : each)).values(),
  ].flatMap((same) => same.slice(0, 1).map((first) => (same.length > 1 ? { ...first, file: undefined } : first)));

/** One notice for all files, since a folder of manifests has Services and ConfigMaps in most of them. */
function skippedKinds(contents: FileContent[], names: string, objects: KubeObject[]): Notice[] {
  const named = ofKind(objects, 'ValidatingAdmissionPolicy').flatMap(({ spec }) => spec?.paramKind?.kind || []);
  const holding = contents.filter(({ skipped }) => skipped.size);
  const byKind = groupBy(
    holding.flatMap(({ skipped }) => [...skipped]).filter(([kind]) => !named.includes(kind)),
    ([kind]) => kind,
  );
  const counted = sortBy(byKind, ([kind]) => kind).map(
    ([kind, amounts]) => `${kind} (${formatNumber(amounts.reduce((sum, [, amount]) => sum + amount, 0))})`,
  );
  const file = holding.length === 1 ? holding[0]?.file : names;
  return counted.length
    ? [
        {
          type: 'skipped',
          file,
          message: `${holding.some(({ isWhatIf }) => isWhatIf) ? 'Only their names were read' : 'Skipped'}, as they grant no access and run no pods: ${counted.join(', ')}.`,
        },
      ]
    : [];
}

/** Names are hidden only as long as every file's are, and with one key. */
function sourceOf({ source }: SnapshotHeader, contents: FileContent[]): Source {
  const { hiddenWith, ...shown } = source;
  return contents.every(({ header }) => header?.source.hiddenWith === hiddenWith) ? source : shown;
}

function coverageOf(contents: FileContent[], objects: KubeObject[]): Record<Kind, KindCoverage> {
  const read = new Set<Kind>();
  const hasSnapshot = contents.some(({ header }) => header);
  const hasExport = contents.some(({ isExport }) => isExport);
  // A saved snapshot knows whether its objects of a kind are all of them, and a manifest beside it does not change that.
  for (const content of contents.filter(({ header }) => !header)) {
    for (const kind of content.listedKinds.keys()) read.add(kind);
    if (content.isExport || !hasSnapshot)
      for (const { kind, origin } of content.objects) if (!(origin && hasExport)) read.add(kind);
  }
  const held = new Set(contents.flatMap(({ heldKinds }) => [...heldKinds]));
  const platforms = platformsOf(objects, held);
  // An earlier release recorded nothing of the kinds that it did not read.
  if (contents.some(({ header }) => (header?.coverage.Seed?.state ?? 'absent') !== 'absent')) platforms.add('Gardener');
  const served = contents.flatMap(({ servedGroups = [] }) => servedGroups);
  const coverage = (kind: Kind): KindCoverage => {
    if (read.has(kind)) return { state: 'read' };
    if (served.length && !served.includes(KINDS[kind].group) && !held.has(kind)) return { state: 'absent' };
    const recorded = contents.flatMap(({ header }) => header?.coverage[kind] ?? []);
    const implied: KindCoverage = platforms.has(KINDS[kind].platform)
      ? { state: 'missing', reason: 'not in the files' }
      : { state: 'absent' };
    return (
      recorded.find(({ state }) => state === 'read') ??
      recorded.findLast(({ state }) => state !== 'absent') ??
      (held.has(kind) ? undefined : recorded[0]) ??
      implied
    );
  };
  return Object.fromEntries(ALL_KINDS.map((kind) => [kind, coverage(kind)])) as Record<Kind, KindCoverage>;
}

/** Roles that only one platform has, and that show it even where its own kinds were not exported. */
const PLATFORM_ROLES = new Map<string, Platform>([
  ['system:openshift:scc:privileged', 'OpenShift'],
  ['gardener.cloud:system:read-global-resources', 'Gardener'],
]);

/** Files have no discovery, so the objects themselves must show what the cluster is. */
function platformsOf(objects: KubeObject[], held: Set<Kind>): Set<Platform> {
  const platforms = new Set<Platform>(['Kubernetes']);
  for (const kind of held) if (kind !== 'Group' && kind !== 'CSIDriver') platforms.add(KINDS[kind].platform);
  if (ofKind(objects, 'Namespace').some(({ metadata }) => metadata.annotations?.[UID_RANGE_ANNOTATION]))
    platforms.add('OpenShift');
  for (const { metadata } of ofKind(objects, 'ClusterRole')) {
    const platform = PLATFORM_ROLES.get(metadata.name);
    if (platform) platforms.add(platform);
  }
  return platforms;
}
