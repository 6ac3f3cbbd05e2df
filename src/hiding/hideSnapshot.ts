import type { ChangeSet, Edit } from '../model/changeSet';
import { groupOf } from '../model/kinds';
import type { Requirement } from '../model/objects';
import type { ApiResource, KindCoverage, Notice, Snapshot } from '../model/snapshot';
import { HIDDEN_SOURCE_NAME, sharedFields } from '../model/snapshot';
import { versionSign } from '../plugins/cloud/distribution';
import { hideAdmissionConfig } from './hideAdmissionConfig';
import { hideAudit } from './hideAudit';
import { hideManifestList } from './hideManifestList';
import { hidePolicyTerms } from './hidePolicyTerms';
import { hideObjects, ObjectHider } from './objectHider';
import type { StandIns } from './standIns';

const NOTICE_WORDS: Record<Notice['type'], string> = {
  unreadable: 'A file could not be read.',
  damaged: 'A file could not be read.',
  conflict: 'The files are of two clusters.',
  unrendered: 'A kustomization or chart is not rendered.',
  uninterpreted: 'An object may lead to rights or pods that are unknown.',
  refused: 'The API server would refuse an object.',
  malformed: 'A malformed object is left out.',
  unlisted: 'A custom kind was not listed.',
  duplicate: 'An object came twice.',
  note: 'Something was dropped or assumed on reading.',
  skipped: 'A file or entry bears on no answer.',
};

/** Grantmap's own reasons name no object. A server's name the user. */
const hideCoverage = (
  { state, reason, namespaces, inferred, isOutage }: KindCoverage,
  standIns: StandIns,
): KindCoverage => ({
  state,
  reason:
    state === 'failed'
      ? `${isOutage ? 'not delivered' : 'refused'} by the server`
      : state === 'partial'
        ? undefined
        : reason,
  namespaces: namespaces?.map((name) => standIns.name(name)),
  inferred,
  isOutage,
});

const hideResources = (resources: ApiResource[] | undefined, standIns: StandIns) =>
  resources?.map(({ group = '', plural, kind, namespaced, shortNames, subresources }) => ({
    group: standIns.apiWord(group),
    plural: standIns.apiWord(plural),
    kind: kind && standIns.kindIn(group, kind),
    namespaced,
    subresources: subresources?.map((each) => standIns.apiWord(each)),
    shortNames: standIns.apiWord(`${group}/${plural}`) === `${group}/${plural}` ? shortNames : undefined,
  }));

/** The same cluster under other names. Snapshots that are hidden with one key can still be compared. */
export function hideSnapshot(snapshot: Snapshot, standIns: StandIns): Snapshot {
  const { source, objects, coverage, notices } = snapshot;
  const [hidden, hider] = [hideObjects(objects, standIns), new ObjectHider(standIns)];
  return {
    source: {
      ...source,
      name: HIDDEN_SOURCE_NAME,
      serverVersion: source.serverVersion?.match(/^v?\d+\.\d+\.\d+/)?.[0].concat(versionSign(source.serverVersion)),
      hiddenWith: source.hiddenWith ?? standIns.keyId,
      ...(source.whatIf && { whatIf: 'with changes whose names are hidden' }),
    },
    objects: hidden,
    customWorkloads: snapshot.customWorkloads?.map((each) => ({
      ...hider.object(each),
      apiVersion: `${standIns.apiWord(groupOf(each.apiVersion))}/v1`,
    })),
    customPolicies: snapshot.customPolicies?.map((each) => hidePolicyTerms(each, standIns)),
    fields: sharedFields(snapshot).filter((set) => set !== 'policyInputs'),
    assumptions: snapshot.assumptions,
    audit: snapshot.audit && hideAudit(snapshot.audit, standIns),
    coverage: Object.fromEntries(
      Object.entries(coverage).map(([kind, each]) => [kind, hideCoverage(each, standIns)]),
    ) as Snapshot['coverage'],
    ...(snapshot.admissionConfig && { admissionConfig: hideAdmissionConfig(snapshot.admissionConfig, standIns) }),
    resources: hideResources(snapshot.resources, standIns),
    customResources: hideResources(snapshot.customResources, standIns),
    listed: snapshot.listed && hideManifestList(snapshot.listed, standIns),
    notices: notices.map(({ type, kind, namespace, digest, installer }) => ({
      type,
      installer,
      digest,
      kind,
      namespace: namespace && standIns.name(namespace),
      message: `${NOTICE_WORDS[type]} The details are hidden, as they may hold names.`,
    })),
  };
}

export const hideRequirement = (requirement: Requirement, standIns: StandIns): Requirement =>
  new ObjectHider(standIns).walk(requirement, '') as Requirement;

/** Its words can hold any name, so they give way to general ones. */
export function hideChanges({ edits, manual }: ChangeSet, standIns: StandIns): ChangeSet {
  const hider = new ObjectHider(standIns);
  const hideEdit = ({ before, after }: Edit): Edit => ({
    before: before && hider.object(before),
    after: after && hider.object(after),
  });
  return {
    title: 'A proposed change',
    edits: edits.map(hideEdit),
    manual: manual?.map((step) => ({
      text: 'A step whose words are hidden, as they may hold names.',
      objects: step.objects.map((each) => standIns.ref(each)),
      edits: step.edits?.map(hideEdit),
      isPending: step.isPending,
      leaves: step.leaves?.map(({ user, group }) => ({ user: standIns.name(user), group: standIns.name(group) })),
    })),
  };
}
