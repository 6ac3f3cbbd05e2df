import type { Cluster } from '../../apiserver/cluster';
import { principalOf } from '../../apiserver/principals';
import { subjectChanges } from '../../comparison/subjectChanges';
import { present } from '../../model/collections';
import { consult } from '../../model/gaps';
import { isRole } from '../../model/objects';
import { describeRef, isSubject, type Ref, refKey } from '../../model/ref';
import { canonical } from '../../model/subjects';
import { grantsOfRole } from '../../plugins/rbac/authorizer';
import { applyChanges } from '../../whatIf/applyChanges';
import { describeSteps } from '../findings/changeChecks/newAdmin';
import { adminPath } from '../findings/checks/adminPath';
import type { Path } from '../paths/search/backwards';
import { adminPathsBySubject, pathsTo } from '../paths/search/search';
import { type SecretWay, secretWaysBetween } from '../paths/search/secretWays';
import { movedFindings } from './findingChecks';
import { type Checked, capped, claim, named, type Trial } from './trial';

/** Those who could seem to be cut off: the subjects and role holders of the aimed findings, and of any path that goes. */
function subjectsAimedAt(trial: Trial): Set<string> {
  const { before, aim } = trial;
  const ended = movedFindings(trial).gone.filter(({ check }) => check === adminPath.id);
  const subjects = [...(aim.findings ?? []), ...ended].flatMap(({ objects }) =>
    objects.flatMap((each) => {
      const found = isSubject(each) ? undefined : before.find(each);
      return found && isRole(found) ? grantsOfRole(before, found).map(({ subject }) => subject) : each;
    }),
  );
  return new Set([...(aim.subjects ?? []), ...subjects].map((each) => refKey(canonical(each))));
}

/** Those of some subjects who have no sure path, but would have one if the right Secret exists. */
function secretWaysOf(cluster: Cluster, subjects: Ref[]): SecretWay[] {
  const unreached = subjects.filter((each) => !adminPathsBySubject(cluster).has(refKey(each)));
  const principals = unreached.flatMap((each) => principalOf(cluster, each) ?? []);
  return secretWaysBetween(
    cluster,
    principals,
    pathsTo(cluster, 'admin').map(({ subject }) => subject),
  );
}

/** Who can be or become cluster-admin before and after. Of those whose path has `ended`, some may keep one through a Secret. */
export function movedPaths({ before, after }: Pick<Trial, 'before' | 'after'>) {
  const [old, now] = [adminPathsBySubject(before), adminPathsBySubject(after)];
  const onlyIn = (one: typeof old, other: typeof old) =>
    [...one].flatMap(([key, path]) => (other.has(key) ? [] : path));
  const ended = onlyIn(old, now);
  const lingering = secretWaysOf(
    after,
    ended.map(({ subject }) => subject),
  );
  const unsure = new Set(lingering.map(({ subject }) => refKey(subject)));
  const closed = ended.filter(({ subject }) => !unsure.has(refKey(subject)));
  return { ended, closed, lingering, opened: onlyIn(now, old), now };
}

function newSecretWays({ before, after }: Trial): SecretWay[] {
  const gaining = subjectChanges(after, before).flatMap(({ subject, gained }) =>
    gained.length && !adminPathsBySubject(before).has(refKey(subject)) ? subject : [],
  );
  const had = new Set(secretWaysOf(before, gaining).map(({ subject }) => refKey(subject)));
  return secretWaysOf(after, gaining).filter(({ subject }) => !had.has(refKey(subject)));
}

const secretCheck = (ways: SecretWay[], could: string): Checked | false =>
  ways.length > 0 && {
    about: 'paths',
    tone: 'unknown',
    text: `${named(ways.map(({ subject }) => subject))} ${could} cluster-admin, depending on which Secrets exist.`,
    lines: capped(
      ways.map(
        ({ subject, target, condition }) =>
          `${describeRef(subject)}: it can get the token of ${describeRef(target)}, if ${condition}`,
      ),
    ),
  };

export function pathChecks(trial: Trial): Checked[] {
  const {
    value: { ended, closed: sure, lingering, opened, now },
    gaps,
  } = consult(() => movedPaths(trial));
  const { before, changes } = trial;
  const needsHand = ended.length > 0 && changes.manual?.some(({ edits, leaves }) => edits?.length || leaves?.length);
  const byCommands = needsHand ? adminPathsBySubject(applyChanges(before, { ...changes, manual: [] }).cluster) : now;
  const closed = sure.filter(({ subject }) => !byCommands.has(refKey(subject)));
  const untilByHand = ended.flatMap(({ subject }) => byCommands.get(refKey(subject)) ?? []);
  const surviving = [...subjectsAimedAt(trial)].flatMap((key) => now.get(key) ?? []);
  const wayOf = ({ subject, steps }: Path) =>
    `${describeRef(subject)}: ${steps.length ? describeSteps(steps) : 'it is cluster-admin'}`;
  const telling = (paths: Path[], tone: Checked['tone'], can: string, until = ''): Checked[] =>
    paths.length
      ? [
          {
            about: 'paths',
            tone,
            text: `${named(paths.map(({ subject }) => subject))} ${can} cluster-admin${until}.`,
            lines: capped(paths.map(wayOf)),
          },
        ]
      : [];
  const freed = named(closed.map(({ subject }) => subject));
  const cutOff = closed.length > 0 && {
    ...claim(
      'paths',
      gaps,
      `${freed} can no longer become cluster-admin`,
      `${freed} can no longer become cluster-admin by any path that was found`,
    ),
    ...(closed.length > 3 && { lines: capped(closed.map(({ subject }) => describeRef(subject))) }),
  };
  const checks = [
    cutOff,
    ...telling(surviving, 'warn', 'can still become'),
    ...telling(untilByHand, 'warn', 'can still become', ' until the steps by hand are done'),
    secretCheck(lingering, 'might still become'),
    ...telling(opened, 'bad', 'would be able to become'),
    secretCheck(newSecretWays(trial), 'might be able to become'),
  ].filter(present);
  return checks.length
    ? checks
    : [
        claim(
          'paths',
          gaps,
          'Who can become cluster-admin does not change',
          'No change was found in who can become cluster-admin',
        ),
      ];
}
