import { present, unique } from '../../model/collections';
import { memoize } from '../../model/memoize';
import type { Cluster } from '../cluster';
import { namespaceNames } from '../namespaces';
import type { Assignment } from '../rbac/assignments';
import { EVERYTHING } from '../rbac/match';
import { covers } from '../rbac/permissions';
import { GrantSet } from './grantSet';
import { type GrantIndex, type Principal, principalsOf } from './principals';
import { maySelfGrant, selfGrants } from './selfGrants';
import type { Step } from './step';

/** A principal as it is, or as it would be after granting itself roles. */
export interface SearchState {
  principal: Principal;
  /** The self-grants that lead here, and what they gave. */
  steps: Step[];
  gained: Assignment[];
  /** Where it has techniques beyond those of its implied groups; undefined stands for cluster-wide. */
  scopes: (string | undefined)[];
}

const inhabited = memoize((cluster: Cluster) =>
  unique([
    ...namespaceNames(cluster),
    ...principalsOf(cluster).principals.flatMap(({ subject }) => subject.namespace ?? []),
  ]),
);

const MOST_SELF_GRANTS = 3;

export function searchStatesOf(cluster: Cluster, index: GrantIndex, principal: Principal): SearchState[] {
  const own = index.own(principal);
  // A cluster-wide half of a technique can meet a namespaced half from any group.
  const scopesOf = (held: Assignment[]) =>
    unique(
      (held.some(({ namespace }) => !namespace) ? [...held, ...index.all(principal)] : held).map(
        ({ namespace }) => namespace,
      ),
    );
  const states: SearchState[] = [{ principal, steps: [], gained: [], scopes: own.length ? scopesOf(own) : [] }];
  const isAdmin = (held: Assignment[]) => held.some(({ namespace, rules }) => !namespace && covers(rules, EVERYTHING));
  if (!own.length || !maySelfGrant(new GrantSet(index.all(principal))) || isAdmin(own)) return states;

  const reached = new Set<string>();
  for (const { steps, gained, scopes } of states) {
    if (steps.length === MOST_SELF_GRANTS) continue;
    const everywhere = scopes.includes(undefined) && maySelfGrant(index.grantSet(principal, undefined, gained));
    for (const namespace of everywhere
      ? unique([undefined, ...inhabited(cluster), ...scopes.filter(present)])
      : scopes) {
      const grants = index.grantSet(principal, namespace, gained);
      for (const next of selfGrants(cluster, grants, principal.subject, namespace, () => [
        ...gained,
        ...index.bound(principal),
      ])) {
        const key = `${namespace}/${covers(next.gained.rules, EVERYTHING) ? '' : `${next.step.target.kind}/${next.step.target.name}`}`;
        if (reached.has(key)) continue;
        reached.add(key);
        states.push({
          principal,
          steps: [...steps, next.step],
          gained: [...gained, next.gained],
          scopes: scopesOf([next.gained]),
        });
        if (isAdmin([next.gained])) return states;
      }
    }
  }
  return states;
}
