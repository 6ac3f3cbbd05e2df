import { subjectChanges } from '../../comparison/subjectChanges';
import { groupBy, present } from '../../model/collections';
import { RBAC_KINDS } from '../../model/kinds';
import type { Kind } from '../../model/objects';
import { isSameRef, refOf } from '../../model/ref';
import { isAtLeast, SEVERITIES } from '../../model/severity';
import { count, formatNumber } from '../../model/text';
import { fingerprint } from '../findings/acceptance';
import { findingsOf } from '../findings/allChecks';
import type { ReportedFinding } from '../findings/check';
import { withoutRepeats } from '../findings/judged';
import { sentenceOf } from '../findings/sentences';
import { stillThere } from './findingFixes';
import { type Checked, claim, type Trial } from './trial';

const isShown = ({ suppressed }: ReportedFinding) => !suppressed;

/**
 * The findings that a change ends, and those that it brings: all that its what-if would show as new, and any that only
 * moved to another object, since those count among the ended too.
 */
export function movedFindings({ before, after, policy }: Pick<Trial, 'before' | 'after' | 'policy'>) {
  const old = findingsOf(before, undefined, policy).findings;
  const { findings, incomplete } = findingsOf(after, before, policy);
  const now = findings.filter(isShown);
  const [had, has] = [new Set(old.map(fingerprint)), new Set(now.map(fingerprint))];
  return {
    gone: old.filter((each) => isShown(each) && !has.has(fingerprint(each))),
    added: withoutRepeats(now.filter((each) => each.isNew || !had.has(fingerprint(each)))),
    gaps: incomplete.flatMap((each) => each.gaps),
  };
}

const lineOf = (finding: ReportedFinding) => `${sentenceOf(finding)} (${finding.severity})`;

/** Findings that one sentence fits are told apart by their evidence. */
const linesOf = (findings: ReportedFinding[]): string[] =>
  [...groupBy(findings, lineOf)].flatMap(([line, same]) =>
    same.length > 1 ? same.map(({ evidence }) => `${line}. ${evidence}`) : line,
  );

/** A role or a binding shows one fault at a time. If it gives nobody more, the next was there before. */
function uncoveredAmong(added: ReportedFinding[], { before, after, policy }: Trial) {
  const earlier = findingsOf(before, undefined, policy).findings;
  const isBehindOne = ({ objects: [own], isOfChange }: ReportedFinding) =>
    own &&
    !isOfChange &&
    RBAC_KINDS.includes(own.kind as Kind) &&
    earlier.some(({ objects: [other] }) => other && isSameRef(own, other));
  const isWidened = ({ objects: [own] }: ReportedFinding) =>
    subjectChanges(after, before).some(({ gained }) =>
      gained.some(({ grant: { source, roleRef } }) =>
        [source && refOf(source), roleRef].some((each) => each && own && isSameRef(each, own)),
      ),
    );
  return added.filter((each) => isBehindOne(each) && !isWidened(each));
}

export function findingChecks(trial: Trial): Checked[] {
  const {
    after,
    policy,
    aim: { findings: aimed = [] },
  } = trial;
  const { gone, added: appearing, gaps } = movedFindings(trial);
  const uncovered = uncoveredAmong(appearing, trial);
  const added = appearing.filter((each) => !uncovered.includes(each));
  const staying = aimed.flatMap((each) => (each.isOfChange ? each : (stillThere(after, each, policy) ?? [])));
  const keys = new Set(aimed.map(fingerprint));
  const others = gone.filter((each) => !keys.has(fingerprint(each)));
  const gravest = SEVERITIES.findLast((severity) => aimed.some((each) => each.severity === severity));
  const isGraver = added.some(({ severity }) =>
    gravest ? !isAtLeast(gravest, severity) : isAtLeast(severity, 'high'),
  );
  const fixed = aimed.length - staying.length;
  const checks: (Checked | false)[] = [
    fixed > 0 && {
      about: 'aim',
      tone: 'good',
      text:
        aimed.length > 1
          ? `${staying.length ? `${formatNumber(fixed)} of` : 'All'} ${count(aimed.length, 'finding')} ${fixed === 1 ? 'goes' : 'go'} away.`
          : 'The finding goes away.',
    },
    staying.length > 0 && {
      about: 'aim',
      tone: 'bad',
      text: aimed.length > 1 ? `${count(staying.length, 'finding stays', 'findings stay')}.` : 'The finding stays.',
      lines: staying.map((each) => `${lineOf(each)}. ${each.evidence}`),
    },
    others.length > 0 && {
      about: 'findings',
      tone: 'good',
      text: `${count(others.length, `${aimed.length ? 'other ' : ''}finding goes`, `${aimed.length ? 'other ' : ''}findings go`)} away.`,
      lines: linesOf(others),
    },
    uncovered.length > 0 && {
      about: 'findings',
      tone: 'warn',
      text: `This reveals ${count(uncovered.length, 'finding')} that ${uncovered.length > 1 ? 'were' : 'was'} there before, hidden by another.`,
      lines: linesOf(uncovered),
    },
    added.length
      ? {
          about: 'findings',
          tone: isGraver ? 'bad' : 'warn',
          text: `${count(added.length, 'new finding appears', 'new findings appear')}${gravest ? (isGraver ? ', more severe than what is fixed' : ', no more severe than what is fixed') : ''}.`,
          lines: linesOf(added),
        }
      : claim(
          'findings',
          gaps,
          `No ${uncovered.length ? 'other' : 'new'} finding appears`,
          `No ${uncovered.length ? 'other' : 'new'} findings were found`,
        ),
  ];
  return checks.filter(present);
}
