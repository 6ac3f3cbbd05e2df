import type { Cluster } from '../../../apiserver/cluster';
import { oneSidedGaps } from '../../../apiserver/comparable';
import { describeGrantor, describeRole, type Grant, grantKey, sourceRefs } from '../../../apiserver/grant';
import { unique } from '../../../model/collections';
import { noteGaps } from '../../../model/gaps';
import { memoizeEach } from '../../../model/memoize';
import { describeRef, type Ref, refKey } from '../../../model/ref';
import { listed } from '../../../model/text';
import type { Path } from '../../paths/search/backwards';
import { grantsOn } from '../../paths/search/cuts';
import { pathsTo } from '../../paths/search/search';
import type { Step } from '../../paths/search/step';
import { ANY_SECRET } from '../../paths/search/step';
import type { ChangeCheck, Finding, FindingRule } from '../check';
import { broadSubjectOf } from '../dangerous';

const NEW_ADMIN: FindingRule = {
  id: 'change/new-admin',
  title: 'New cluster-admin',
  consequence: 'It can do anything in the cluster, including covering its tracks.',
  fix: 'Bind a role that lists what it needs, or accept the risk.',
};

const NEW_PATH: FindingRule = {
  id: 'change/new-path',
  title: 'New path to cluster-admin',
  consequence: 'Whoever controls it can take over the cluster, without being bound to cluster-admin.',
  fix: 'Remove the right that the first step uses, or reduce the rights of the account that it takes over.',
};

export const through = (grants: Grant[]): string =>
  grants.length
    ? `, through ${listed(unique(grants.map((each) => describeGrantor(each) + (each.assumed ? ` of ${describeRole(each)}` : ''))), 2)}`
    : '';

export const pathCause = (subject: Ref): string => `path ${refKey(subject)}`;

const describeStep = ({ how, target }: Step): string =>
  target === ANY_SECRET
    ? how
    : how.endsWith(' as it')
      ? how.slice(0, -'it'.length) + describeRef(target)
      : `${how} (${describeRef(target)})`;

export const describeSteps = (steps: Step[]): string => steps.map(describeStep).join(', then ');

/** The paths to cluster-admin of those who had none, or who needed a step and no longer do. */
export const newAdminPaths = memoizeEach((after: Cluster, before: Cluster): Path[] => {
  const earlier = new Map(pathsTo(before, 'admin').map(({ subject, steps }) => [refKey(subject), steps.length]));
  const fresh = pathsTo(after, 'admin').filter(({ subject, steps }) => {
    const distance = earlier.get(refKey(subject));
    return distance === undefined || (distance > 0 && !steps.length);
  });
  // Once everyone is admin, so is each single subject.
  const ofEveryone = fresh.filter(({ subject, steps }) => !steps.length && broadSubjectOf(subject) === 'everyone');
  return ofEveryone.length ? ofEveryone : fresh;
});

const findingOn = (path: Path): Finding => {
  const { subject, steps, evidence } = path;
  const about = { objects: [subject, ...sourceRefs(grantsOn(path))], facts: [] };
  return steps.length
    ? {
        ...about,
        rule: NEW_PATH,
        severity: 'high',
        causes: [pathCause(subject)],
        evidence: `It can become cluster-admin: ${describeSteps(steps)}.`,
      }
    : {
        ...about,
        rule: NEW_ADMIN,
        severity: 'critical',
        causes: evidence.grants.map(grantKey),
        evidence: `It may do everything${through(evidence.grants)}.`,
      };
};

const findingsOn = (isByStep: boolean) => (before: Cluster, after: Cluster) => {
  noteGaps(oneSidedGaps(before, after));
  return newAdminPaths(after, before)
    .filter(({ steps }) => steps.length > 0 === isByStep)
    .map(findingOn);
};

export const newAdmin: ChangeCheck = { id: 'new-admin', worst: 'critical', compare: findingsOn(false) };
export const newPath: ChangeCheck = { id: 'new-path', worst: 'high', compare: findingsOn(true) };
