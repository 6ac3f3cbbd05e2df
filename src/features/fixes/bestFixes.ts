import { captionOf, type QueryContext } from '../../answers/context';
import { defineQuestion } from '../../answers/question';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { workloadsRunningAs } from '../../apiserver/workloads';
import type { Fix } from '../../model/changeSet';
import { type ChangeSet, changeSetOf } from '../../model/changeSet';
import { groupBy, present, sortBy, unique, uniqueBy } from '../../model/collections';
import { memoize } from '../../model/memoize';
import { refKey, refOf } from '../../model/ref';
import { isAtLeast, SEVERITIES } from '../../model/severity';
import { type Steps, stepwise } from '../../model/steps';
import { count, formatNumber, listed } from '../../model/text';
import { applyChanges } from '../../whatIf/applyChanges';
import { areTriesSlow, triesWithin } from '../../whatIf/tries';
import { fingerprint } from '../findings/acceptance';
import type { ReportedFinding } from '../findings/check';
import { fixesFor } from '../findings/fixes/fixes';
import { isAccepted, judged } from '../findings/judged';
import type { Path } from '../paths/search/backwards';
import { sourcesOn } from '../paths/search/cuts';
import { pathsTo } from '../paths/search/search';
import { movedFindings } from './findingChecks';
import { findingFixes } from './findingFixes';
import { HARMS, harmOf } from './harm';
import type { BestFixesJson } from './json';
import { movedPaths } from './pathChecks';

const SHOWN = 3;

/** Each try runs every check. */
const tries = (cluster: Cluster) => triesWithin(cluster, { objects: 60_000, least: SHOWN, most: 12 });

/** Each severity counts for three of the one below, and a subject that is cut off from cluster-admin as a high finding. */
const weightOf = ({ severity }: Pick<ReportedFinding, 'severity'>) => 3 ** SEVERITIES.indexOf(severity);

const NOUNS: Record<string, string> = { User: 'user', Group: 'group', ServiceAccount: 'service account' };

/** "2 service accounts and 1 group" */
const countByKind = (paths: Pick<Path, 'subject'>[]): string =>
  listed(
    Array.from(
      groupBy(paths, ({ subject }) => NOUNS[subject.kind] ?? subject.kind),
      ([noun, same]) => count(same.length, noun),
    ),
  );

function effectOf({ cluster: before, policy }: QueryContext, changes: ChangeSet, steps: Steps) {
  const after = steps.once(() => applyChanges(before, changes).cluster);
  const { gone, added } = steps.once(() => movedFindings({ before, after, policy }));
  const { ended, closed, lingering, opened } = steps.once(() => movedPaths({ before, after }));
  const sum = (findings: ReportedFinding[]) => findings.reduce((total, each) => total + weightOf(each), 0);
  const harm = harmOf(steps.once(() => ({ before, after, changes, aim: {} })));
  const sentences = [
    gone.length
      ? `Resolves ${count(gone.length, 'finding')}${added.length ? `, but raises ${formatNumber(added.length)} more` : ''}.`
      : 'Makes a finding less severe.',
    closed.length && `${countByKind(closed)} can no longer become cluster-admin.`,
    lingering.length &&
      `${countByKind(lingering)} might still become cluster-admin, but only through a token in a Secret.`,
    opened.length && `${countByKind(opened)} would be able to become cluster-admin.`,
    harm.text,
  ];
  return {
    ended: gone.map(fingerprint),
    gain: sum(gone) - sum(added) + (ended.length - opened.length) * weightOf({ severity: 'high' }),
    harm: harm.level,
    text: sentences.filter(present).join(' '),
  };
}

/**
 * The gravest first, and among those the ones whose binding is on most paths. Half of the tries go to findings about no
 * running workload's account, whose fixes are the least likely to break something.
 */
const candidatesOf = memoize((context: QueryContext): ReportedFinding[] => {
  const { cluster, policy } = context;
  const uses = groupBy(pathsTo(cluster, 'admin').flatMap(sourcesOn), (source) => refKey(refOf(source)));
  const open = judged(context).findings.filter(
    (each) => !each.suppressed && !isAccepted(each) && isAtLeast(each.severity, 'medium'),
  );
  const rank = ({ objects: [first], severity }: ReportedFinding) =>
    -SEVERITIES.indexOf(severity) * 1e6 - ((first && uses.get(refKey(first))?.length) ?? 0);
  const fixable = sortBy(open, rank)
    .slice(0, 200)
    .filter((each) => fixesFor(cluster, each, policy).length);
  const idle = fixable.filter(({ objects }) => !objects.some((each) => workloadsRunningAs(cluster, each).length));
  const chosen = new Set(
    unique([...idle.slice(0, Math.ceil(tries(cluster) / 2)), ...fixable]).slice(0, tries(cluster)),
  );
  return fixable.filter((each) => chosen.has(each));
});

function tryFix(context: QueryContext, finding: ReportedFinding, steps: Steps) {
  const changes = steps.once(() => changeSetOf(findingFixes(context, [finding])[0] as Fix));
  return { id: fingerprint(finding).trim(), changes, ...effectOf(context, changes, steps) };
}

const trying = stepwise();

const triedFixes = memoize((context: QueryContext) =>
  trying(context, undefined, (steps) =>
    candidatesOf(context).map((finding) => steps.once((inner) => tryFix(context, finding, inner))),
  ),
);

/** The few fixes to start with, each tried by itself: those that break nothing known, and then by the risk they remove. */
export const bestFixes = defineQuestion({
  params: {},
  answer(context) {
    const tried = triedFixes(context);
    const byGain = sortBy(
      tried.filter(({ gain }) => gain > 0),
      ({ gain }) => -gain,
    );
    const ranked = sortBy(byGain, ({ harm }) => HARMS.indexOf(harm));
    // One that ends only what a better one ends is another way to the same.
    const addsAny = ({ ended }: (typeof tried)[number], at: number) =>
      !at || ended.some((key) => !ranked.slice(0, at).some((better) => better.ended.includes(key)));
    const best = uniqueBy(ranked.filter(addsAny), ({ changes }) => changes.title).slice(0, SHOWN);
    const rows = best.map(({ id, changes: { title }, text }) => ({ id, title, effect: text }));
    return {
      caption: captionOf(
        context,
        best.length ? 'Fix these first' : 'No automatic fix found for any finding rated medium or higher',
      ),
      best: rows,
      table: new Table('Fix these first', rows, [
        { id: 'fix', title: 'Fix', cell: ({ title }) => title },
        { id: 'effect', title: 'Effect', cell: ({ effect }) => effect },
        { id: 'id', title: 'Id', cell: ({ id }) => id },
      ]),
      json: (): BestFixesJson => ({ best: rows }),
    };
  },
});

/** What `bestFixes` is about to try, where that takes long. */
export const fixesToTry = defineQuestion({
  params: {},
  answer(context) {
    const rows = (areTriesSlow(context.cluster) ? candidatesOf(context) : []).map((finding) => ({
      id: fingerprint(finding).trim(),
      title: findingFixes(context, [finding])[0]?.title ?? '',
      effect: 'Its effect is not known yet.',
    }));
    return { best: uniqueBy(rows, ({ title }) => title).slice(0, SHOWN) };
  },
});
