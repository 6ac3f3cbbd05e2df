import type { Cluster } from '../../apiserver/cluster';
import { sourceRefs } from '../../apiserver/grant';
import { grantsOf } from '../../apiserver/grantLookups';
import { identityOf } from '../../apiserver/identity';
import { COMMON_VERBS } from '../../apiserver/knownResources';
import { describeRequest, describeScope } from '../../apiserver/match';
import type { Permission } from '../../apiserver/permissions';
import { covers, permissionsOf, ruleOf } from '../../apiserver/permissions';
import { describeWorkload, workloadsRunningAs } from '../../apiserver/workloads';
import type { SubjectChange } from '../../comparison/subjectChanges';
import { subjectChanges, unknownChanges } from '../../comparison/subjectChanges';
import { logGaps } from '../../model/auditLosses';
import { targetOf } from '../../model/changeSet';
import { groupBy, present, uniqueBy } from '../../model/collections';
import { consult } from '../../model/gaps';
import { describeRef, refKey } from '../../model/ref';
import { count, listed } from '../../model/text';
import { grantedLines } from '../changes/grantedText';
import { describePeriod } from '../usage/log';
import { isInLog } from '../usage/needs/ruleUse';
import type { Replayed } from '../usage/replay';
import { replayed } from '../usage/replay';
import { type Checked, capped, claim, named, type Trial } from './trial';

const MOST_SUBJECTS = 6;

/** A wildcard that became a list is lost, though most of what it gave is not. */
function lostLines(after: Cluster, { subject, lost }: SubjectChange): string[] {
  const identity = identityOf(after, subject);
  const parts = lost.map((granted) => {
    const held = grantsOf(after, identity, granted.namespace).flatMap(({ rules }) => rules);
    const [whole, partly]: [Permission[], Permission[]] = [[], []];
    for (const each of granted.permissions) {
      const verbs = each.verb === '*' ? COMMON_VERBS.filter((verb) => !covers(held, { ...each, verb })) : COMMON_VERBS;
      const isNarrowed = () => permissionsOf(held).some((own) => covers([ruleOf(each)], own));
      if (verbs.length < COMMON_VERBS.length && verbs.length) whole.push(...verbs.map((verb) => ({ ...each, verb })));
      else if (!verbs.length || (each.resource === '*' && each.group !== '*' && isNarrowed())) partly.push(each);
      else whole.push(each);
    }
    return { whole: { ...granted, permissions: whole }, partly: { ...granted, permissions: partly } };
  });
  const linesOf = (part: 'whole' | 'partly') =>
    grantedLines(
      after,
      parts.map((each) => each[part]).filter(({ permissions }) => permissions.length),
    );
  return [...linesOf('whole'), ...linesOf('partly').map((line) => `${line}, apart from what is now listed`)];
}

export function rightsChecks(trial: Trial): Checked[] {
  const { before, after } = trial;
  const { value: all, gaps } = consult(() => subjectChanges(after, before));
  function told(way: 'lost' | 'gained', [one, many]: [string, string]): Checked[] {
    const alike = groupBy(
      all.filter((each) => each[way].length),
      (each) => (way === 'lost' ? lostLines(after, each) : grantedLines(after, each.gained)).join('\n'),
    );
    const checks = Array.from(alike, ([lines, same]): Checked => {
      const subjects = same.map(({ subject }) => subject);
      const running = subjects.flatMap((each) => workloadsRunningAs(after, each)).map(describeWorkload);
      const affected = running.length ? `, which affects ${listed(running)}` : '';
      return {
        about: 'rights',
        tone: way === 'lost' && running.length ? 'warn' : 'info',
        text: `${named(subjects)} ${subjects.length > 1 ? many : one} rights${affected}.`,
        // Offboarding has listed them, by what gives them.
        lines: trial.aim.leaver && way === 'lost' ? undefined : capped(lines.split('\n')),
      };
    });
    const more = [...alike.values()]
      .slice(MOST_SUBJECTS)
      .flat()
      .map(({ subject }) => subject);
    return more.length
      ? [
          ...checks.slice(0, MOST_SUBJECTS),
          {
            about: 'rights',
            tone: 'info',
            text: `${count(more.length, `other subject ${one}`, `other subjects ${many}`)} rights too.`,
            lines: capped(more.map(describeRef)),
          },
        ]
      : checks;
  }
  const [losses, gains] = [told('lost', ['loses', 'lose']), told('gained', ['gains', 'gain'])];
  const unsure = uniqueBy(
    unknownChanges(after, before)
      .filter(({ way }) => way !== 'kept')
      .map(({ grant }) => grant.subject),
    refKey,
  );
  const keeping = all.filter(({ lost, kept }) => kept.length && !lost.length);
  const through = sourceRefs(keeping.flatMap(({ kept }) => kept.map(({ grant }) => grant)));
  const made = new Set(trial.changes.edits.map((edit) => refKey(targetOf(edit))));
  const others = through.filter((each) => !made.has(refKey(each)));
  const keeps: Checked[] = others.length
    ? [
        {
          about: 'rights',
          tone: 'warn',
          text: `${named(keeping.map(({ subject }) => subject))} ${keeping.length > 1 ? 'keep' : 'keeps'} the same rights through ${listed(others.map(describeRef))}.`,
        },
      ]
    : [];
  const groups = all.filter(({ subject, lost }) => subject.kind === 'Group' && lost.length).length;
  const [nobody, members] = [losses.length ? 'Nobody else' : 'Nobody', groups ? ', apart from group members' : ''];
  return [
    ...losses,
    ...gains,
    ...keeps,
    unsure.length
      ? {
          about: 'rights',
          tone: 'unknown',
          text: `The effect on ${named(unsure)} is unknown, because a role was not read.`,
        }
      : claim('rights', gaps, `${nobody} loses any rights${members}`, `${nobody} was found to lose rights${members}`),
  ];
}

export function auditChecks({ before, after, aim }: Trial): Checked[] {
  // Refusing their requests is the aim.
  if (aim.leaver) return [];
  const { audit } = after.assumptions;
  if (!audit) {
    const isInUse = subjectChanges(after, before).some(
      ({ subject, lost }) => lost.length && workloadsRunningAs(after, subject).length,
    );
    const text = 'A workload may need the rights that it loses. An audit log would show whether it uses them.';
    return isInUse ? [{ about: 'audit', tone: 'unknown', text }] : [];
  }
  const found = replayed(before, after);
  const lineOf = ({ user, request, count: times }: Replayed) =>
    `${user}: ${describeRequest(request)} ${describeScope(request.namespace)}${times ? `, ${count(times, 'time')}` : ''}`;
  const [refused, unsure] = [false, true].map((isUnsure) => found.filter((each) => each.isUnsure === isUnsure)) as [
    Replayed[],
    Replayed[],
  ];
  const unseen = subjectChanges(after, before).flatMap(({ subject, lost }) =>
    lost.length && !isInLog(before, audit, subject) ? subject : [],
  );
  const checks: (Checked | false)[] = [
    refused.length > 0 && {
      about: 'audit',
      tone: 'bad',
      text: `${count(refused.length, 'kind')} of request in the audit log would be refused.`,
      lines: capped(refused.map(lineOf)),
    },
    unsure.length > 0 && {
      about: 'audit',
      tone: 'unknown',
      text: `${count(unsure.length, 'kind')} of request in the audit log may be refused.`,
      lines: capped(unsure.map(lineOf)),
    },
    unseen.length > 0 && {
      about: 'audit',
      tone: 'unknown',
      text: `The audit log has no requests from ${named(unseen)}, so it cannot show whether these rights are needed.`,
    },
    !found.length &&
      claim(
        'audit',
        logGaps(audit),
        `Every request that was allowed ${describePeriod(audit)} would still be allowed`,
        'No request was found that would be refused, but the audit log is incomplete',
      ),
  ];
  return checks.filter(present);
}
