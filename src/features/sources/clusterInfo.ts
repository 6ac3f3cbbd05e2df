import { describeWhatIf } from '../../answers/context';
import { pairOf } from '../../answers/pair';
import { defineQuestion } from '../../answers/question';
import type { Cluster } from '../../apiserver/cluster';
import { type Assumptions, chosen, type Setting, SYNC_MODES } from '../../model/assumptions';
import { unique } from '../../model/collections';
import { LEVELS, PSS_VERSIONS } from '../../model/level';
import { describeNotice, type WorkspaceNotice } from '../../model/snapshot';
import { count, listed } from '../../model/text';
import { distributionOf } from '../../plugins/cloud/distribution';
import {
  describeRelease,
  gardenRelease,
  isSeedAuthorizerOn,
  isSeedRestrictionOn,
} from '../../plugins/gardener/settings';
import { syncMode } from '../../plugins/openshift/syncer';
import { latestMinor } from '../../plugins/podSecurity/policy';
import { defaultLevel, serverDefaults } from '../../plugins/podSecurity/serverDefaults';
import { inputGaps } from './inputGaps';

export interface Switch extends Setting<string> {
  id: keyof Assumptions;
  name: string;
  choices: readonly string[];
  /** What stands for no choice, where nothing is assumed either. */
  unset?: string;
}

/** What exported files are taken to cover. None for other sources, which say so themselves. */
function scopeOf({ snapshot: { source, coverage } }: Cluster) {
  if (source.type !== 'export') return undefined;
  const inferred = Object.values(coverage).filter((each) => each.inferred);
  const namespaces = unique(inferred.flatMap((each) => (each === coverage.Namespace ? [] : (each.namespaces ?? []))));
  if (inferred.some(({ state }) => state === 'incomplete'))
    return {
      inferred: 'These files seem to be a sample, as a must-gather is, rather than full lists.',
      isSample: true,
    };
  const isUneven = inferred.some(
    (each) => each !== coverage.Namespace && each.namespaces?.length !== namespaces.length,
  );
  return {
    isSample: isUneven || inferred.some(({ isSample }) => isSample),
    inferred: namespaces.length
      ? `These files seem to cover only ${count(namespaces.length, 'namespace')}: ${listed(namespaces, 5)}${isUneven ? ', and some kinds in fewer' : ''}.`
      : undefined,
  };
}

/** A file that the user chose and that was not opened, or two clusters mixed up. Other losses are gaps of the answers. */
function faultIn(notices: WorkspaceNotice[]): string | undefined {
  const [first, ...others] = notices.filter(({ type }) => type === 'unreadable' || type === 'conflict');
  const more = others.length ? ` ${count(others.length, 'more file has', 'more files have')} a problem.` : '';
  return first && `${describeNotice(first)}${more}`;
}

export function describePlatform(cluster: Cluster): string {
  const name = distributionOf(cluster)?.name ?? 'Kubernetes';
  // These two number their own releases, so Kubernetes' version must not follow their names.
  return cluster.minor && !cluster.isOpenShift && !cluster.isGarden ? `${name} 1.${cluster.minor}` : name;
}

/** What the app shows around every screen. */
export const clusterInfo = defineQuestion({
  params: {},
  answer(context) {
    const { cluster, baseline, whatIf, notices } = context;
    const { source } = cluster.snapshot;
    const { pssVersion } = cluster.assumptions;
    const latest: Setting<string> = {
      value: `v1.${latestMinor(cluster)}`,
      basis: cluster.minor ? 'observed' : 'assumed',
      why: cluster.minor ? 'the server’s version' : 'files do not tell the server’s version',
    };
    const [level, { basis, why }] = [defaultLevel(cluster), serverDefaults(cluster)];
    const switches: Switch[] = [
      {
        id: 'pssVersion',
        name: 'Pod Security version',
        choices: PSS_VERSIONS,
        ...(pssVersion ? chosen(pssVersion) : latest),
      },
      {
        id: 'podSecurityDefault',
        name: 'Pod Security default',
        choices: LEVELS,
        value: level ?? '',
        basis,
        why,
        unset: level ? undefined : 'Not known',
      },
    ];
    if (cluster.hasSccs)
      switches.push({ id: 'syncMode', name: 'Label syncer', choices: SYNC_MODES, ...syncMode(cluster) });
    if (cluster.isGarden) {
      const [release, authorizer, restriction] = [
        gardenRelease(cluster),
        isSeedAuthorizerOn(cluster),
        isSeedRestrictionOn(cluster),
      ];
      const onOff = (setting: Setting<boolean>) => ({
        ...setting,
        value: setting.value ? 'on' : 'off',
        choices: ['on', 'off'],
      });
      switches.push(
        {
          id: 'gardenerVersion',
          name: 'Gardener release',
          ...release,
          value: describeRelease(release.value),
          choices: ['v1.147', 'v1.142', 'v1.140', 'v1.137', 'v1.130', 'v1.117', 'v1.113', 'v1.112', 'v1.111', 'v1.76'],
        },
        { id: 'seedAuthorizer', name: 'Seed authorizer', ...onOff(authorizer) },
        { id: 'seedRestriction', name: 'SeedRestriction', ...onOff(restriction) },
      );
    }
    const gaps = inputGaps(context).length;
    return {
      /** Without the time, so that a live update does not draw the whole app again. */
      source: { ...source, readAt: undefined },
      about: describePlatform(cluster),
      switches,
      hasSccs: cluster.hasSccs,
      isGarden: cluster.isGarden,
      policy: context.policy?.name,
      audit: cluster.assumptions.audit?.name,
      admissionConfig: context.admissionConfig,
      baseline: baseline?.snapshot.source.name,
      whatIf: whatIf && describeWhatIf(whatIf),
      comparedWith: pairOf(context)?.description,
      /** Set where there are both, and so two pairs to choose from. */
      choiceOfPair: baseline && whatIf && pairOf(context)?.against,
      missing: whatIf?.missing ?? [],
      isRemovalLast: whatIf?.isRemovalLast,
      whatIfSize: whatIf ? whatIf.steps.length + whatIf.removed.length : 0,
      scope: scopeOf(cluster),
      /** What makes every answer doubtful, and so stands above each screen. */
      fault: faultIn(notices),
      /** A few words for the rail. */
      unread: gaps ? count(gaps, 'gap') : undefined,
    };
  },
});
