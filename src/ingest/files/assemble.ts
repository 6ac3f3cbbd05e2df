import { dequal } from 'dequal/lite';
import { unique } from '../../model/collections';
import { InputError } from '../../model/errors';
import { ALL_KINDS, KINDS, type Platform } from '../../model/kinds';
import { ObjectMap } from '../../model/objectMap';
import { isBinding, type Kind, type KubeObject } from '../../model/objects';
import { describeRef, refOf } from '../../model/ref';
import { type Coverage, describeNotice, type Notice, type Snapshot } from '../../model/snapshot';
import { count, listed } from '../../model/text';
import { isDefaultRoleName, UID_RANGE_ANNOTATION } from '../../model/wellKnown';
import type { FileContent } from './documents';

interface Origin {
  names: string[];
  now: string;
  defaultNamespace: string;
  mayBeEmpty?: boolean;
}

/** Joins files into one snapshot. A later object replaces an earlier one of the same identity. */
export function assemble(contents: FileContent[], problems: Notice[], origin: Origin): Snapshot {
  const notices = [...problems, ...contents.flatMap((content) => content.notices)];
  const byIdentity = new ObjectMap();
  for (const { file, objects, secrets, withoutNamespace } of contents) {
    let repeats = 0;
    for (const object of objects) {
      const earlier = byIdentity.put(object);
      if (!earlier) continue;
      if (dequal(earlier, object)) repeats++;
      else
        notices.push({
          type: 'duplicate',
          file,
          message: `${describeRef(refOf(object))} replaces an earlier, different one.`,
        });
    }
    if (repeats)
      notices.push({
        type: 'duplicate',
        file,
        message: `${count(repeats, 'object')} had been read before, with the same content.`,
      });
    if (secrets) notices.push({ type: 'note', file, message: `${count(secrets, 'Secret')} dropped on reading.` });
    if (withoutNamespace) {
      const message = `${count(withoutNamespace, 'object')} without a namespace went into "${origin.defaultNamespace}". Set the default namespace to choose another.`;
      notices.push({ type: 'note', file, message });
    }
  }
  const objects = byIdentity.values();
  const header = contents.findLast((content) => content.header)?.header;
  const names = listed(unique(origin.names));
  if (!objects.length && !header && !(origin.mayBeEmpty && contents.length)) {
    const causes = notices
      .filter(({ type }) => type !== 'note')
      .slice(0, 5)
      .map(describeNotice);
    throw new InputError(
      causes.join('\n') ||
        `${names || 'No files'}: Nothing here is of a kind that Grantmap reads, such as roles, bindings or workloads.`,
    );
  }
  const type = contents.some((content) => content.isExport) ? 'export' : 'manifests';
  return {
    source: header?.source ?? { type, name: names, readAt: origin.now },
    objects,
    coverage: coverageOf(contents, objects, !header && type === 'manifests'),
    resources: header?.resources,
    notices,
  };
}

/** Manifests bind default roles that only a cluster holds. The engine knows cluster-admin by itself. */
function lacksDefaultRoles(objects: KubeObject[]): boolean {
  const held = new Set(objects.flatMap(({ kind, metadata }) => (kind === 'ClusterRole' ? metadata.name : [])));
  const bound = objects
    .filter(isBinding)
    .flatMap(({ roleRef }) => (roleRef.kind === 'ClusterRole' ? roleRef.name : []));
  return (
    !held.has('cluster-admin') &&
    bound.some((name) => name !== 'cluster-admin' && isDefaultRoleName(name) && !held.has(name))
  );
}

function coverageOf(contents: FileContent[], objects: KubeObject[], areManifests: boolean): Record<Kind, Coverage> {
  const read = new Set<Kind>();
  const hasSnapshot = contents.some(({ header }) => header);
  // A saved snapshot knows whether its objects of a kind are all of them, and a manifest beside it does not change that.
  for (const content of contents.filter(({ header }) => !header)) {
    for (const kind of content.listedKinds) read.add(kind);
    if (content.isExport || !hasSnapshot) for (const kind of content.heldKinds) read.add(kind);
  }
  const held = new Set(contents.flatMap(({ heldKinds }) => [...heldKinds]));
  const platforms = platformsOf(objects, held);
  const coverage = (kind: Kind): Coverage => {
    if (contents.some(({ pagedKinds }) => pagedKinds.has(kind)))
      return { state: 'missing', reason: 'only one page of the list is in the files' };
    if (kind === 'ClusterRole' && areManifests && lacksDefaultRoles(objects))
      return { state: 'missing', reason: 'the default roles are not in the manifests' };
    if (read.has(kind)) return { state: 'read' };
    const recorded = contents.flatMap(({ header }) => header?.coverage[kind] ?? []);
    const implied: Coverage = platforms.has(KINDS[kind].platform)
      ? { state: 'missing', reason: 'not in the files' }
      : { state: 'absent' };
    return (
      recorded.find(({ state }) => state === 'read') ??
      recorded.findLast(({ state }) => state !== 'absent') ??
      (held.has(kind) ? undefined : recorded[0]) ??
      implied
    );
  };
  return Object.fromEntries(ALL_KINDS.map((kind) => [kind, coverage(kind)])) as Record<Kind, Coverage>;
}

/** Files have no discovery, so the objects themselves must show what the cluster is. */
function platformsOf(objects: KubeObject[], held: Set<Kind>): Set<Platform> {
  const platforms = new Set<Platform>(['Kubernetes']);
  for (const kind of held)
    if (kind !== 'ValidatingWebhookConfiguration' && kind !== 'Group') platforms.add(KINDS[kind].platform);
  if (objects.some(({ kind, metadata }) => kind === 'Namespace' && metadata.annotations?.[UID_RANGE_ANNOTATION]))
    platforms.add('OpenShift');
  return platforms;
}
