import type { QueryContext } from '../../answers/context';
import { permissionLines } from '../../answers/permissionText';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { allEditsOf } from '../../model/changeSet';
import { present, uniqueBy } from '../../model/collections';
import { memoize } from '../../model/memoize';
import { describeRef, fullName, kindLabel, refKey } from '../../model/ref';
import { assumedNamespace } from '../../model/snapshot';
import { userNameOf } from '../../model/subjects';
import { count, formatNumber } from '../../model/text';
import type { Warning } from '../../model/view';
import { applyChanges } from '../../whatIf/applyChanges';
import { isKnownGroup, likelyUsers } from '../access/caller';
import { suggesting } from '../access/nearMisses';
import type { RefusalJson } from './json';
import type { Deployment } from './params';
import { describeCause, type Refusal, refusalsOf } from './refusals';

/** The cluster that the manifests meet: the rest of the what-if is taken to come first. */
const startOf = memoize(({ cluster, whatIf }: QueryContext): Cluster => {
  if (!whatIf) return cluster;
  const { original, changes } = whatIf;
  return allEditsOf(changes).length ? applyChanges(original, changes).cluster : original;
});

const STAGES = {
  authorization: 'Authorization',
  escalation: 'Escalation prevention',
  order: 'Order of the manifests',
  manifest: 'The manifest itself',
};

const capitalized = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export const refusalsTable = (title: string, refusals: Refusal[]) =>
  new Table(
    title,
    refusals,
    [
      {
        id: 'object',
        title: 'Object',
        cell: ({ object }) => ({ text: fullName(object), sub: kindLabel(object.kind) }),
      },
      {
        id: 'outcome',
        title: 'Outcome',
        cell: ({ outcome, stage }) => ({
          ...(outcome === 'no' ? { text: 'refused', tone: 'bad' } : { text: 'unknown', tone: 'unknown' }),
          sub: STAGES[stage],
        }),
      },
      {
        id: 'why',
        title: 'Why',
        cell: ({ cause, missing }) => ({ text: capitalized(cause), lines: missing && permissionLines(missing, false) }),
      },
    ],
    { pageSize: 15 },
  );

/** A role for a misspelt name would go to whoever gets that name. */
export function subjectWarnings({ cluster, notices }: QueryContext, { subject }: Deployment): Warning[] {
  const name = userNameOf(subject);
  const likely = likelyUsers(cluster, name);
  const assumed = assumedNamespace(notices.filter(({ part }) => part === 'manifests'));
  const isAccount = subject.kind === 'ServiceAccount';
  const taken = isAccount
    ? `No service account ${fullName(subject)} was found.`
    : `No binding names the user “${name}”.`;
  return [
    likely && (likely.length > 0 || isAccount) && suggesting(taken, 'as', likely),
    likely && isKnownGroup(cluster, name) && { text: `“${name}” was taken as a user, but it is a group.` },
    assumed === 'default' && { text: 'Objects that name no namespace are taken to go into the namespace default.' },
  ].filter(present);
}

/** "2 of 14 objects are refused, and 1 more may be" */
export function describeRefusals(refusals: Refusal[], { subject, writes }: Deployment): string {
  const sure = refusals.filter(({ outcome }) => outcome === 'no').length;
  const [open, who, all] = [refusals.length - sure, describeRef(subject), count(writes.length, 'object')];
  const share = (amount: number) =>
    writes.length === 1
      ? 'the one object'
      : amount >= writes.length
        ? `all ${all}`
        : `${formatNumber(amount)} of ${all}`;
  if (sure) return `${who} would be refused ${share(sure)}${open ? `, and perhaps ${formatNumber(open)} more` : ''}`;
  return open ? `${who} may be refused ${share(open)}` : `${who} may apply ${share(writes.length)}`;
}

/** What happens when a deployer applies the manifests with the rights that it has. */
export function predictionOf(context: QueryContext, deployment: Deployment) {
  const own = refusalsOf(context, deployment, startOf(context));
  const ofAnyone = (context.whatIf?.outcome.refused ?? []).map(
    (each): Refusal => ({ ...each, outcome: 'no', stage: 'manifest' }),
  );
  const isSure = ({ outcome }: Refusal) => outcome === 'no';
  const refusals = uniqueBy([...own.filter(isSure), ...ofAnyone, ...own], ({ object }) => refKey(object));
  const jsonOf = (refusal: Refusal): RefusalJson => ({
    object: refusal.object,
    cause: describeCause(refusal),
    stage: refusal.stage,
  });
  return {
    title: describeRefusals(refusals, deployment),
    refusals,
    table: refusalsTable(`What ${describeRef(deployment.subject)} cannot apply`, refusals),
    json: () => ({
      refused: refusals.filter(isSure).map(jsonOf),
      mayBeRefused: refusals.filter((each) => !isSure(each)).map(jsonOf),
    }),
  };
}
