import { grantsNaming } from '../../apiserver/grantLookups';
import { EVERYTHING } from '../../apiserver/match';
import { covers, ruleOf } from '../../apiserver/permissions';
import { describeWorkload, workloadsRunningAs } from '../../apiserver/workloads';
import { type SubjectChange, subjectChanges } from '../../comparison/subjectChanges';
import { logGaps } from '../../model/auditLosses';
import { unique } from '../../model/collections';
import { isConclusive } from '../../model/gaps';
import { describeRef } from '../../model/ref';
import { listed } from '../../model/text';
import { isInLog } from '../usage/needs/ruleUse';
import { replayed } from '../usage/replay';
import { workloadChecks } from './admissionChecks';
import type { Trial } from './trial';

/** Mildest first. */
export const HARMS = ['noneKnown', 'possible', 'likely'] as const;

/** What a fix could break, and a sentence that says so. */
export function harmOf(trial: Trial): { level: (typeof HARMS)[number]; text?: string } {
  const { before, after } = trial;
  const { audit } = after.assumptions;
  const losing = subjectChanges(after, before).filter(({ lost }) => lost.length);
  const workloadsOf = (changes: SubjectChange[]) =>
    listed(unique(changes.flatMap(({ subject }) => workloadsRunningAs(after, subject).map(describeWorkload))), 2);
  const isLogged = ({ subject }: SubjectChange) =>
    audit && isConclusive(logGaps(audit)) && isInLog(before, audit, subject);
  const isStripped = ({ subject, lost }: SubjectChange) =>
    !grantsNaming(after, subject).length || lost.some(({ permissions }) => covers(permissions.map(ruleOf), EVERYTHING));
  const [refused, pods] = [replayed(before, after), workloadChecks(trial)];
  const unlogged = losing.filter((each) => !isLogged(each));
  const [stripped, running] = [workloadsOf(unlogged.filter(isStripped)), workloadsOf(unlogged)];

  if (refused.some(({ isUnsure }) => !isUnsure))
    return { level: 'likely', text: 'Take care: the audit log shows that these rights are in use.' };
  if (pods.some(({ tone }) => tone === 'bad'))
    return { level: 'likely', text: 'Take care: a workload could no longer create pods.' };
  if (stripped) return { level: 'likely', text: `Take care: this would probably break ${stripped}.` };
  if (running) return { level: 'possible', text: `Check first whether ${running} can do without these rights.` };
  if (refused.length) return { level: 'possible', text: 'Check first: requests in the audit log may be refused.' };
  if (!losing.length) return { level: 'noneKnown' };
  if (!unlogged.length) return { level: 'noneKnown', text: 'The audit log shows no use of these rights.' };
  const who = listed(
    unlogged.map(({ subject }) => describeRef(subject)),
    unlogged.length > 2 ? 1 : 2,
  );
  const ofAccounts = unlogged.some(({ subject }) => subject.kind === 'ServiceAccount');
  return {
    level: 'noneKnown',
    text: `Takes rights from ${who}${ofAccounts ? '; no workload was found that uses them' : ''}.`,
  };
}
