import type { QueryContext } from '../../answers/context';
import { permissionLines } from '../../answers/permissionText';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { isPerson } from '../../apiserver/identity';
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
import { describeCause, RELEASE_RECORDS, type Refusal, refusalsOf } from './refusals';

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

export const UNSEEN_GROUPS = 'Groups from an identity provider are not visible in the cluster. Add them to count them.';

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
export function subjectWarnings({ cluster, notices }: QueryContext, { subject, release }: Deployment): Warning[] {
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
    assumed &&
      release &&
      assumed !== release && {
        text: `Objects that name no namespace are taken to go into ${assumed}, but Helm puts them into ${release}. Make that the default namespace, and open them again.`,
      },
    assumed === 'default' &&
      !release && {
        text: 'Objects that name no namespace are taken to go into the namespace default. If they go elsewhere, set the default namespace and open them again.',
      },
  ].filter(present);
}

/** "User ann cannot apply 2 of 14 objects, and perhaps 1 more" */
export function describeRefusals(refusals: Refusal[], { subject, writes }: Deployment): string {
  const who = describeRef(subject);
  if (refusals.some(({ object, outcome }) => object.name === RELEASE_RECORDS && outcome === 'no'))
    return `${who} cannot use Helm, which keeps a release in Secrets`;
  const sure = refusals.filter(({ outcome }) => outcome === 'no').length;
  const open = refusals.length - sure;
  const share = (amount: number, all: string) =>
    writes.length === 1
      ? 'the object'
      : `${amount < writes.length ? `${formatNumber(amount)} of` : all} ${count(writes.length, 'object')}`;
  if (sure)
    return `${who} cannot apply ${share(sure, 'any of the')}${open ? `, and perhaps ${formatNumber(open)} more` : ''}`;
  return `${who} ${open ? `may be unable to apply ${share(open, 'the')}` : `can apply ${writes.length === 2 ? 'both objects' : share(writes.length, 'all')}`}`;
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
  const title = describeRefusals(refusals, deployment);
  // A refusal can be mended with a role, so it must not hide from a reviewer what the manifests grant.
  const refusing = refusals.length ? [{ text: `${title}. The changes shown are those of all the manifests.` }] : [];
  return {
    title,
    /** For the caption of a comparison. */
    warnings: [...refusing, ...subjectWarnings(context, deployment)],
    notes: !refusals.length ? [`${title}.`] : isPerson(deployment.subject) ? [UNSEEN_GROUPS] : [],
    refusals,
    table: refusalsTable(`What ${describeRef(deployment.subject)} cannot apply`, refusals),
    json: () => ({
      refused: refusals.filter(isSure).map(jsonOf),
      mayBeRefused: refusals.filter((each) => !isSure(each)).map(jsonOf),
    }),
  };
}
