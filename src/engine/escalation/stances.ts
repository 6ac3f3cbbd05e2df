import { once, present, unique } from '../../model/collections';
import type { Cluster } from '../cluster';
import { namespaceNames } from '../namespaces';
import type { Assignment } from '../rbac/assignments';
import { EVERYTHING } from '../rbac/match';
import { covers } from '../rbac/permissions';
import { type Actor, type Arsenal, castOf } from './actors';
import { Holder } from './powers';
import { maySelfGrant, selfGrants } from './selfGrants';
import type { Step } from './step';

/** An actor as it is, or as it would be after granting itself roles. */
export interface Stance {
  actor: Actor;
  /** The self-grants that lead here, and what they gave. */
  steps: Step[];
  gained: Assignment[];
  /** Where it has powers beyond those of its implied groups; undefined stands for cluster-wide. */
  scopes: (string | undefined)[];
}

const inhabited = once((cluster: Cluster) =>
  unique([...namespaceNames(cluster), ...castOf(cluster).actors.flatMap(({ subject }) => subject.namespace ?? [])]),
);

const MOST_SELF_GRANTS = 3;

export function stancesOf(cluster: Cluster, arsenal: Arsenal, actor: Actor): Stance[] {
  const own = arsenal.own(actor);
  // A cluster-wide half of a technique can meet a namespaced half from any group.
  const scopesOf = (held: Assignment[]) =>
    unique(
      (held.some(({ namespace }) => !namespace) ? [...held, ...arsenal.all(actor)] : held).map(
        ({ namespace }) => namespace,
      ),
    );
  const stances: Stance[] = [{ actor, steps: [], gained: [], scopes: own.length ? scopesOf(own) : [] }];
  const isAdmin = (held: Assignment[]) => held.some(({ namespace, rules }) => !namespace && covers(rules, EVERYTHING));
  if (!own.length || !maySelfGrant(new Holder(arsenal.all(actor))) || isAdmin(own)) return stances;

  const reached = new Set<string>();
  for (const { steps, gained, scopes } of stances) {
    if (steps.length === MOST_SELF_GRANTS) continue;
    const everywhere = scopes.includes(undefined) && maySelfGrant(arsenal.holder(actor, undefined, gained));
    for (const namespace of everywhere
      ? unique([undefined, ...inhabited(cluster), ...scopes.filter(present)])
      : scopes) {
      const holder = arsenal.holder(actor, namespace, gained);
      for (const next of selfGrants(cluster, holder, actor.subject, namespace, () => [
        ...gained,
        ...arsenal.bound(actor),
      ])) {
        const key = `${namespace}/${covers(next.gained.rules, EVERYTHING) ? '' : `${next.step.target.kind}/${next.step.target.name}`}`;
        if (reached.has(key)) continue;
        reached.add(key);
        stances.push({
          actor,
          steps: [...steps, next.step],
          gained: [...gained, next.gained],
          scopes: scopesOf([next.gained]),
        });
        if (isAdmin([next.gained])) return stances;
      }
    }
  }
  return stances;
}
