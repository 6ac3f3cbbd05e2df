import { captionOf, type QueryContext } from '../../answers/context';
import { pairOf, shadowedGaps } from '../../answers/pair';
import { reconciliationWarnings } from '../../answers/putBack';
import { applyWarnings } from '../../answers/refusals';
import type { Cluster } from '../../apiserver/cluster';
import { oneSidedGaps } from '../../apiserver/comparable';
import { reachChanges } from '../../comparison/reachChanges';
import type { SubjectChange } from '../../comparison/subjectChanges';
import { subjectChanges, unknownChanges } from '../../comparison/subjectChanges';
import type { Edit } from '../../model/changeSet';
import { present, unique, uniqueBy } from '../../model/collections';
import { InputError } from '../../model/errors';
import { consult, consultApart, type Gap, isConclusive, noteGaps, stopsGate } from '../../model/gaps';
import { memoize } from '../../model/memoize';
import { describeRef, isSubject, refKey, refOf } from '../../model/ref';
import { type Steps, stepwise } from '../../model/steps';
import { count, listed } from '../../model/text';
import type { Caption, Warning } from '../../model/view';
import { AUTOUPDATE_ANNOTATION } from '../../model/wellKnown';
import { weakenings } from '../../plugins/admissionPolicy/weakenings';
import { allBindings, allRoles } from '../../plugins/rbac/bindings';
import { describeAbility, gravityOf } from '../../sensitive/exposures';
import { policyDoubts } from '../findings/checks/policyRules';
import { describeLosses, describePeriod, logWarnings } from '../usage/log';
import { whyEventless } from '../usage/needs/eventless';
import { isInLog } from '../usage/needs/ruleUse';
import { replayed } from '../usage/replay';
import { newlyOpposed, newlyRefused } from './effects';
import { missingRoleWarnings } from './missingRoles';
import { roleChanges } from './roleChanges';
import { type SensitiveChange, sensitiveChanges } from './sensitiveChanges';
import { shootWarnings } from './shootWarnings';

const hasChanged = ({ gained, lost }: SubjectChange) => gained.length + lost.length > 0;

function compared(context: QueryContext, steps: Steps) {
  const { cluster, whatIf } = context;
  const pair = pairOf(context);
  if (!pair) throw new InputError('There is nothing to compare with: open an earlier snapshot, or try a what-if.');
  const { before } = pair;
  const { value, gaps } = consult(() => {
    noteGaps([...shadowedGaps(context), ...oneSidedGaps(before, cluster)]);
    return { ...steps.once((inner) => roleChanges(before, cluster, inner)), all: subjectChanges(cluster, before) };
  });
  const touched = value.all.filter((change) => hasChanged(change) || (whatIf && change.kept.length));
  const subjects = touched.filter(hasChanged);

  return {
    ...value,
    ...pair,
    touched,
    subjects,
    sensitive: steps.once((inner) => sensitiveChanges(cluster, subjects, value.roles, inner)),
    unknown: unknownChanges(cluster, before),
    isSure: isConclusive(gaps),
    gaps,
  };
}

const comparing = stepwise();

export const compare = memoize((context: QueryContext) =>
  comparing(context, undefined, (steps) => compared(context, steps)),
);

/** The gravest gain of a subject, which a reviewer must not miss. */
function gravestGain(sensitive: SensitiveChange[]): string {
  const gains = sensitive.filter(({ way, target }) => way === 'gained' && isSubject(target));
  const worst = gains[0]?.exposures[0];
  if (!worst) return '';
  const alike = gains.filter(({ exposures }) => exposures.some((each) => gravityOf(each) === gravityOf(worst)));
  const where = worst.isClusterWide ? 'cluster-wide' : 'in a namespace';
  return `: ${count(alike.length, 'subject gains', 'subjects gain')} the right to ${describeAbility(worst)} ${where}`;
}

function titleOf(
  { roles, subjects, sensitive, unknown, isSure, gaps }: ReturnType<typeof compare>,
  hasOtherChanges: boolean,
): string {
  const unsure = uniqueBy(
    unknown.filter(({ way }) => way !== 'kept').map(({ grant }) => grant.subject),
    refKey,
  );
  const unchecked =
    unsure.length > 0 && `${unsure.length === 1 ? unsure.map(describeRef) : count(unsure.length, 'subject')}`;
  const changed = [
    subjects.length && count(subjects.length, 'subject'),
    roles.length && count(roles.length, 'role'),
  ].filter(present);
  if (changed.length)
    return `Permissions change for ${listed(changed)}${unchecked ? `, and may change for ${unchecked}` : ''}${gravestGain(sensitive)}`;
  if (unchecked) return `Permissions may change for ${unchecked}`;
  // The change may lie in a file that was lost, so the headline must not open with a reassurance.
  if (gaps.some((gap) => stopsGate(gap) && !gap.installers))
    return 'Some input could not be checked; the rest changes no permissions';
  return `${hasOtherChanges ? 'No RBAC changes' : 'No permission changes'}${isSure ? '' : ' found'}`;
}

/** "3 operators could not be checked" */
export function describeUnchecked(gaps: readonly Gap[]): string | undefined {
  const installers = unique(gaps.flatMap(({ installers: some, isOfBaseline }) => (isOfBaseline ? [] : (some ?? []))));
  return installers.length ? `${listed(installers)} could not be checked` : undefined;
}

/** The default roles and bindings that a what-if or manifests edit. Two real clusters may just be of two releases. */
const editedDefaults = (before: Cluster, after: Cluster, isWhatIf: boolean): Edit[] =>
  consultApart(() =>
    [...allRoles(before), ...allBindings(before)]
      .filter(({ metadata }) => metadata.annotations?.[AUTOUPDATE_ANNOTATION])
      .map((old) => ({ before: old, after: after.find(refOf(old)) }))
      .filter(
        (edit) =>
          edit.after !== edit.before && (isWhatIf || (edit.after && after.snapshot.source.type === 'manifests')),
      ),
  ).value;

export function comparisonCaption(context: QueryContext): Caption {
  const { before, description, renamed } = compare(context);
  const refused = newlyRefused(before, context.cluster);
  const reach = new Set(reachChanges(context.cluster, before).map(({ seed }) => seed)).size;
  const refusals = refused.length ? [{ text: `No usable SCC would admit ${listed(refused.map(describeRef))}.` }] : [];
  const doubts = (context.policy ? policyDoubts(context.cluster, context.policy) : []).map((text) => ({ text }));
  const opposed = (how: 'refusals' | 'doubts') => consultApart(() => newlyOpposed(before, context.cluster, how)).value;
  const [denied, inDoubt] = [opposed('refusals'), opposed('doubts')];
  const podsOf = ({ length }: unknown[], fate: string) =>
    length ? `; the pods of ${count(length, 'workload')} ${fate}` : '';
  const stopped = podsOf(denied, 'would be refused') + podsOf(inDoubt, 'may be refused');
  const unjudged = inDoubt.length > 0 && {
    text: `Whether ${listed(unique(inDoubt.map(({ by }) => describeRef(by))))} admits the next pod of ${listed(inDoubt.map(({ workload }) => describeRef(workload)))} could not be worked out.`,
  };
  const weakened = weakenings(before, context.cluster).length;
  const admission = weakened ? `; ${count(weakened, 'change weakens', 'changes weaken')} admission` : '';
  // What the change itself leaves unchecked belongs in the headline. The other gaps stand below it.
  const unchecked = describeUnchecked(compare(context).gaps.filter(stopsGate));
  return captionOf(
    context,
    `${titleOf(compare(context), reach + weakened > 0 || Boolean(stopped))}${reach ? `; the reach of ${count(reach, 'Seed')} changes` : ''}${admission}${stopped}${unchecked ? `, but ${unchecked}` : ''}`,
    [
      `Compared with ${description}.`,
      replayNote(context),
      renamed.length > 0 &&
        `Renamed, with the same permissions: ${listed(renamed.map(([from, to]) => `${describeRef(from)} to ${to.name}`))}.`,
    ],
    [
      ...refusals,
      ...(unjudged ? [unjudged] : []),
      ...doubts,
      ...(context.whatIf ? applyWarnings(context.whatIf.outcome) : []),
      ...reconciliationWarnings(
        editedDefaults(context.whatIf?.original ?? before, context.cluster, Boolean(context.whatIf)),
      ).map((text) => ({ text })),
      ...missingRoleWarnings(before, context.cluster),
      ...shootWarnings(before, context.cluster),
      ...replayWarnings(context),
    ],
  );
}

export function replayNote(context: QueryContext): string | undefined {
  const { audit } = context.cluster.assumptions;
  if (!audit) return undefined;
  const found = replayed(compare(context).before, context.cluster);
  const unsure = found.filter(({ isUnsure }) => isUnsure).length;
  const refused =
    found.length > unsure
      ? `${count(found.length - unsure, 'kind')} of request would be refused`
      : unsure
        ? 'none is sure to be refused'
        : describeLosses(audit).length
          ? 'none that could be read would be refused, and the rest is unknown'
          : 'none would be refused';
  const isSilent = compare(context).subjects.some(({ lost }) =>
    lost.some(({ permissions }) => permissions.some(whyEventless)),
  );
  const silent = isSilent ? ' The change also removes permissions whose use an audit log does not record.' : '';
  return `Of the requests logged ${describePeriod(audit)}, ${refused}${unsure ? `, and ${count(unsure, 'is', 'are')} unknown` : ''}.${silent}`;
}

/** A replay says nothing of those whom the log does not show. */
function replayWarnings(context: QueryContext): Warning[] {
  const { audit } = context.cluster.assumptions;
  if (!audit) return [];
  const { before, subjects } = compare(context);
  const unseen = subjects
    .filter(({ subject, lost }) => lost.length && !isInLog(before, audit, subject))
    .map(({ subject }) => describeRef(subject));
  return [
    ...logWarnings({ ...context, cluster: before, whatIf: undefined }, audit),
    ...(unseen.length
      ? [
          {
            text: `The audit log holds nothing of ${listed(unseen)}, so it cannot tell whether the removed permissions were needed.`,
          },
        ]
      : []),
  ];
}
