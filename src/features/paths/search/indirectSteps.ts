import { decide } from '../../../apiserver/chain';
import type { Cluster } from '../../../apiserver/cluster';
import { ALL_RULES } from '../../../apiserver/match';
import { uniqueBy } from '../../../model/collections';
import { confiningFlagOf } from '../../../model/controllers';
import type { Ref } from '../../../model/ref';
import { refKey, refOf } from '../../../model/ref';
import { canonical } from '../../../model/subjects';
import { OLM_NAMESPACES } from '../../../model/wellKnown';
import { CLUSTER_ADMIN } from '../../../plugins/rbac/bindings';
import { controllersOf } from '../../../sensitive/controllers';
import { RISKS } from '../../../sensitive/direct';
import type { IndirectRight } from '../../../sensitive/indirect';
import type { GrantIndex } from './grantIndex';
import type { GrantSet, PermissionGrant } from './grantSet';
import type { SearchState } from './searchStates';
import type { SelfGrant, Step } from './step';
import { ANY_SECRET, gainedGrant, READ_SECRETS } from './step';

const stepBy = ({ risk, how }: IndirectRight, target: Ref, needs: Step['needs'], more: Partial<Step> = {}): Step => ({
  technique: risk === 'controllers' ? 'controller' : risk,
  label:
    risk === 'controllers'
      ? (how.split(/,| that /)[0] ?? how)
      : RISKS[risk].title.replace(/^./, (first) => first.toLowerCase()),
  how,
  target,
  needs,
  isLikely: true,
  ...more,
});

/** Indirect rights that give a permission, and no identity. */
export function indirectSelfGrants(grants: GrantSet, subject: Ref): SelfGrant[] {
  return uniqueBy(grants.indirect(), ({ right }) => right.leadsTo).flatMap(({ right, need }): SelfGrant[] => {
    if (right.leadsTo === 'admin')
      return [
        {
          step: stepBy(right, refOf(CLUSTER_ADMIN), [need]),
          gained: gainedGrant(subject, undefined, ALL_RULES, CLUSTER_ADMIN),
        },
      ];
    if (right.leadsTo !== 'secrets') return [];
    const step = stepBy(right, ANY_SECRET, [need], { lead: 'See Secrets as they are written' });
    return [{ step, gained: gainedGrant(subject, undefined, READ_SECRETS) }];
  });
}

function stepsOf(
  cluster: Cluster,
  { principal, gained }: SearchState,
  right: IndirectRight,
  need: PermissionGrant,
): Step[] {
  const { leadsTo, controller } = right;
  if (typeof leadsTo === 'object') return [stepBy(right, canonical(leadsTo), [need])];
  if (leadsTo !== 'controller' || !controller) return [];
  const { namespace } = need;
  // OLM installs nothing in a namespace without an OperatorGroup, which a project's admin may not create.
  if (controller === 'subscriptions' && namespace && !OLM_NAMESPACES.includes(namespace)) {
    const { authorized } = decide(
      cluster,
      { ...principal.identity, gained },
      { ...need.request, verb: 'create', resource: 'operatorgroups', namespace },
    );
    if (authorized !== 'yes') return [];
  }
  return controllersOf(cluster, controller).flatMap(({ account, isConfined }) => {
    if (isConfined || (right.places?.(cluster)?.length && namespace && namespace !== account.namespace)) return [];
    const flag = isConfined === undefined && confiningFlagOf(controller);
    return stepBy(
      right,
      account,
      [need],
      flag ? { how: `${right.how}, unless it runs with ${flag}, which was not read` } : {},
    );
  });
}

/** The steps to identities that act for a state, wherever they are. */
export function indirectStepsFrom(cluster: Cluster, index: GrantIndex, state: SearchState): Step[] {
  const rights = state.scopes.flatMap((scope) => index.grantSet(state.principal, scope, state.gained).indirect());
  const steps = rights.flatMap(({ right, need }) => stepsOf(cluster, state, right, need));
  return uniqueBy(steps, ({ target }) => refKey(target));
}
