import type { Cluster } from '../../../apiserver/cluster';
import { firstOf, unique } from '../../../model/collections';
import { type Attempt, HOST_FORMS, type Judgement } from '../../../model/judgements';
import { type Ref, ref } from '../../../model/ref';
import { listed } from '../../../model/text';
import { guardsAgainst, isRefusal } from '../../../plugins/admissionPolicy/guards';
import { SENSITIVE } from '../../../sensitive/direct';
import { type GrantSet, type PermissionGrant, POLICY_CHANGES } from './grantSet';

/** How a step gets past the admission policies that bear on it. */
export interface Passage {
  /** To follow the step's own words. */
  condition: string;
  needs: PermissionGrant[];
}

export const FREE: Passage = { condition: '', needs: [] };

const namesOf = (judgements: Judgement[]) =>
  `ValidatingAdmissionPolicy ${listed(unique(judgements.map(({ by }) => by.name)), 2, 'or')}`;

const removal = (grants: GrantSet, { by, binding }: Judgement) =>
  firstOf(POLICY_CHANGES, ({ kind, request }) =>
    grants.allowing({ ...request, name: kind === by.kind ? by.name : binding }, true),
  );

/** None where policies surely refuse each of the attempts, and the principal can get around none of them. */
function passage(cluster: Cluster, grants: GrantSet, attempts: readonly Attempt[], target?: Ref): Passage | undefined {
  const judged = attempts.map((each) => guardsAgainst(cluster, each, target));
  if (!judged.some((each) => each.length)) return FREE;
  const refusals = judged.map((each) => each.filter(isRefusal));
  if (refusals.some((each) => !each.length)) {
    const some = refusals.flat();
    const condition = some.length
      ? `, in a form that ${namesOf(some)} may allow`
      : `, unless ${namesOf(judged.flat())} refuses it`;
    return { condition, needs: [] };
  }
  const relabel = target && grants.has(SENSITIVE.changeNamespace, target.namespace ?? target.name);
  const relabelled = relabel
    ? attempts.map((each) => guardsAgainst(cluster, each, target, true).filter(isRefusal))
    : refusals;
  for (const [at, left] of relabelled.entries()) {
    const removals = left.flatMap((each) => removal(grants, each) ?? []);
    if (removals.length < left.length) continue;
    const all = refusals[at] ?? [];
    const needs = [...(relabel && left.length < all.length ? [relabel] : []), ...removals];
    const how = left.length
      ? `changing or unbinding ${namesOf(left)}`
      : `relabelling the namespace to escape ${namesOf(all)}`;
    return { condition: `, after ${how}`, needs };
  }
  return undefined;
}

/** Without a namespace, in one of the principal's own making. */
export const withHostAccess = (cluster: Cluster, grants: GrantSet, namespace?: string): Passage | undefined =>
  passage(cluster, grants, HOST_FORMS, namespace === undefined ? undefined : ref('Namespace', namespace));

export const intoPod = (
  cluster: Cluster,
  grants: GrantSet,
  how: 'exec' | 'attach',
  namespace = '',
): Passage | undefined => passage(cluster, grants, [how], ref('Namespace', namespace));

/** Nearly every policy refuses some pod, so one that may is not worth naming here. */
export const asAccount = (cluster: Cluster, grants: GrantSet, account: Ref): Passage | undefined =>
  guardsAgainst(cluster, 'runAs', account).some(isRefusal) ? passage(cluster, grants, ['runAs'], account) : FREE;
