import type { Cluster } from '../../../apiserver/cluster';
import type { Grant } from '../../../apiserver/grant';
import { EVERYTHING } from '../../../apiserver/match';
import { namespaceNames } from '../../../apiserver/namespaces';
import { covers } from '../../../apiserver/permissions';
import { type Principal, principalsOf } from '../../../apiserver/principals';
import { present, unique } from '../../../model/collections';
import { derive } from '../../../model/derive';
import { sensitiveIn } from '../../../sensitive/direct';
import { borrowedRights } from './borrowedRights';
import type { GrantIndex } from './grantIndex';
import { GrantSet, givesTechnique } from './grantSet';
import { indirectSelfGrants } from './indirectSteps';
import { sccSelfGrants } from './sccEdits';
import { maySelfGrant, selfGrants } from './selfGrants';
import type { SelfGrant, Step } from './step';

/** A principal as it is, or as it would be after granting itself roles. */
export interface SearchState {
  principal: Principal;
  /** The self-grants that lead here, and what they gave. */
  steps: Step[];
  gained: Grant[];
  /** Where it has techniques beyond those of its implied groups; undefined stands for cluster-wide. */
  scopes: (string | undefined)[];
  /** The state of someone with the same groups, for which the work is done in this one's place. */
  like?: SearchState;
}

const inhabited = derive((cluster: Cluster) =>
  unique([
    ...namespaceNames(cluster),
    ...principalsOf(cluster).principals.flatMap(({ subject }) => subject.namespace ?? []),
  ]),
);

const MOST_SELF_GRANTS = 3;
const NONE: never[] = [];

export const idleStateOf = (principal: Principal): SearchState => ({
  principal,
  steps: NONE,
  gained: NONE,
  scopes: NONE,
});

export function searchStatesOf(cluster: Cluster, index: GrantIndex, principal: Principal): SearchState[] {
  const own = index.own(principal);
  if (!own.length) return [idleStateOf(principal)];
  // A cluster-wide half of a technique can meet a namespaced half from any group.
  const scopesOf = (held: Grant[]) =>
    unique(
      (held.some(({ namespace }) => !namespace) ? [...held, ...index.all(principal)] : held).map(
        ({ namespace }) => namespace,
      ),
    );
  const states: SearchState[] = [{ principal, steps: NONE, gained: NONE, scopes: scopesOf(own) }];
  const isAdmin = (held: Grant[]) => held.some(({ namespace, rules }) => !namespace && covers(rules, EVERYTHING));
  if (isAdmin(own)) return states;

  const after = ({ steps, gained }: SearchState, next: SelfGrant): SearchState => ({
    principal,
    steps: [...steps, next.step],
    gained: [...gained, next.gained],
    scopes: givesTechnique(cluster, next.gained.rules) || sensitiveIn(next.gained.rules) ? scopesOf([next.gained]) : [],
  });
  const [asItIs] = states as [SearchState];
  const grants = new GrantSet(cluster, index.all(principal));
  // These come last, since they depend on more than RBAC.
  const detours = [
    ...sccSelfGrants(cluster, grants, principal.subject),
    ...indirectSelfGrants(grants, principal.subject),
  ].map((next) => after(asItIs, next));
  for (const next of borrowedRights(cluster, index, principal, grants)) {
    states.push(after(asItIs, next));
    if (isAdmin([next.gained])) return [...states, ...detours];
  }
  if (states.length === 1 && !maySelfGrant(grants)) return states.concat(detours);

  const reached = new Set<string>();
  for (const state of states) {
    const { steps, gained, scopes } = state;
    if (steps.length === MOST_SELF_GRANTS) continue;
    const everywhere = scopes.includes(undefined) && maySelfGrant(index.grantSet(principal, undefined, gained));
    for (const namespace of everywhere
      ? unique([undefined, ...inhabited(cluster), ...scopes.filter(present)])
      : scopes) {
      const here = index.grantSet(principal, namespace, gained);
      for (const next of selfGrants(cluster, here, principal.subject, namespace, () => [
        ...gained,
        ...index.bound(principal),
      ])) {
        const key = `${namespace}/${covers(next.gained.rules, EVERYTHING) ? '' : `${next.step.target.kind}/${next.step.target.name}`}`;
        if (reached.has(key)) continue;
        reached.add(key);
        states.push(after(state, next));
        if (isAdmin([next.gained])) return [...states, ...detours];
      }
    }
  }
  return [...states, ...detours];
}
