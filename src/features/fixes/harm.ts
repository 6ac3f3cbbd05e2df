import { isAbsent, isOnlyUndeclared } from '../../answers/grants';
import { grantsNaming } from '../../apiserver/grantLookups';
import { EVERYTHING } from '../../apiserver/match';
import { covers, ruleOf } from '../../apiserver/permissions';
import { describeWorkload, workloadsRunningAs } from '../../apiserver/workloads';
import { type SubjectChange, subjectChanges } from '../../comparison/subjectChanges';
import { logGaps } from '../../model/auditLosses';
import { unique } from '../../model/collections';
import { isConclusive } from '../../model/gaps';
import { listed } from '../../model/text';
import { describeSubjects } from '../findings/fixes/grants';
import { describePeriod } from '../usage/log';
import { isInLog } from '../usage/needs/ruleUse';
import { replayed } from '../usage/replay';
import { workloadChecks } from './admissionChecks';
import type { Trial } from './trial';

/** Mildest first. `unseen`: nothing shows that the lost rights are used, but a person or a later pod could need them. */
export const HARMS = ['noneKnown', 'unseen', 'possible', 'likely'] as const;

const namesOf = (changes: SubjectChange[]) => describeSubjects(changes.map(({ subject }) => subject));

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
  const taking = `Takes rights from ${namesOf(losing)}`;
  if (audit && !unlogged.length)
    return { level: 'noneKnown', text: `${taking}. The audit log shows no use of them ${describePeriod(audit)}.` };
  const undeclared = unlogged.filter(({ subject }) => isOnlyUndeclared(after, subject));
  if (undeclared.length)
    return {
      level: 'possible',
      text: `Check first whether the cluster uses ${namesOf(undeclared)}, which these manifests do not define.`,
    };
  if (losing.every(({ subject }) => isAbsent(after, subject)))
    return { level: 'noneKnown', text: 'Only accounts that do not exist lose rights.' };
  const idle = unlogged.filter(({ subject }) => subject.kind === 'ServiceAccount' && !isAbsent(after, subject));
  return idle.length
    ? {
        level: 'unseen',
        text: `No workload was found that runs as ${namesOf(idle)}, but check that none starts later.`,
      }
    : { level: 'unseen', text: `${taking}.` };
}
