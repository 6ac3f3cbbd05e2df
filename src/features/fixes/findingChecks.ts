import { subjectChanges } from '../../comparison/subjectChanges';
import { groupBy, present } from '../../model/collections';
import { consultApart } from '../../model/gaps';
import { RBAC_KINDS } from '../../model/kinds';
import { memoize } from '../../model/memoize';
import type { Kind } from '../../model/objects';
import { describeRef, isSameRef, type Ref, refOf } from '../../model/ref';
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

/** The same fault, about some of the same subjects. */
const isAlike = (one: ReportedFinding, other: ReportedFinding) =>
  one.check === other.check &&
  one.objects.slice(1).some((subject) => other.objects.slice(1).some((each) => isSameRef(each, subject)));

/**
 * The findings that a change ends; those that it brings, which its what-if shows as new, or uncovers; and those that
 * only pass to an object which it creates.
 */
export const movedFindings = memoize(({ before, after, policy }: Pick<Trial, 'before' | 'after' | 'policy'>) => {
  const old = findingsOf(before, undefined, policy).findings;
  const { findings, incomplete } = findingsOf(after, before, policy);
  const now = findings.filter(isShown);
  const [had, has] = [new Set(old.map(fingerprint)), new Set(now.map(fingerprint))];
  const appearing = withoutRepeats(now.filter((each) => each.isNew || !had.has(fingerprint(each))));
  const ending = old.filter((each) => isShown(each) && !has.has(fingerprint(each)));
  const isCreated = (own: Ref | undefined) => own && !consultApart(() => before.find(own)).value;
  const passed = appearing.filter(
    (each) => !each.isNew && isCreated(each.objects[0]) && ending.some((other) => isAlike(each, other)),
  );
  return {
    gone: ending.filter((each) => !passed.some((other) => isAlike(each, other))),
    added: appearing.filter((each) => !passed.includes(each)),
    passed,
    old,
    gaps: incomplete.flatMap((each) => each.gaps),
  };
});

/** A subject can have the same finding through several bindings, so the line names the one at fault. */
function lineOf(finding: ReportedFinding): string {
  const [sentence, [own]] = [sentenceOf(finding), finding.objects];
  const through = own && !sentence.includes(describeRef(own)) ? `, through ${describeRef(own)}` : '';
  return `${sentence}${through} (${finding.severity})`;
}

/** Findings that one sentence fits are told apart by their evidence. */
const linesOf = (findings: ReportedFinding[]): string[] =>
  [...groupBy(findings, lineOf)].flatMap(([line, same]) =>
    same.length > 1 ? same.map(({ evidence }) => `${line}. ${evidence}`) : line,
  );

/** A role or a binding shows one fault at a time. If it gives nobody more, the next was there before. */
function uncoveredAmong(added: ReportedFinding[], earlier: ReportedFinding[], { before, after }: Trial) {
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
  return added.filter((each) => !each.isNew || (isBehindOne(each) && !isWidened(each)));
}

export function findingChecks(trial: Trial): Checked[] {
  const {
    after,
    policy,
    aim: { findings: aimed = [] },
  } = trial;
  const { gone, added: appearing, passed, old, gaps } = movedFindings(trial);
  const uncovered = uncoveredAmong(appearing, old, trial);
  const added = appearing.filter((each) => !uncovered.includes(each));
  const staying = aimed.flatMap((each) =>
    each.isOfChange ? each : (stillThere(after, each, policy) ?? passed.find((other) => isAlike(each, other)) ?? []),
  );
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
      : claim('findings', gaps, 'No new finding appears', 'No new findings were found'),
  ];
  return checks.filter(present);
}
