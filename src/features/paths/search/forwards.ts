import type { Cluster } from '../../../apiserver/cluster';
import { identityOf } from '../../../apiserver/identity';
import { EVERYTHING } from '../../../apiserver/match';
import { covers } from '../../../apiserver/permissions';
import { membersOf, type Principal, principalOf, principalsOf } from '../../../apiserver/principals';
import { append, groupBy } from '../../../model/collections';
import { memoize } from '../../../model/memoize';
import type { Ref } from '../../../model/ref';
import { canonical } from '../../../model/subjects';
import { nodeOfSubject } from '../../../plugins/node/nodes';
import { grantIndexOf } from './grantIndex';
import { indirectStepsFrom } from './indirectSteps';
import { nodeRootOf, stepsFromNode, stepToNode } from './nodeSteps';
import { type SearchState, searchStatesOf } from './searchStates';
import type { Step } from './step';
import { takeOver } from './takeovers';

/** A state that the start can get into, by a shortest way. */
export interface Foothold {
  state: SearchState;
  /** From the start, with the state's own self-grants last. */
  steps: Step[];
  /** Set where the state is a group's, which the last identity on the way is a member of. */
  isMembership: boolean;
}

const byNamespace = memoize((principals: Principal[]) => groupBy(principals, ({ subject }) => subject.namespace));

/** Breadth first from one subject, nearest first. It does not go on from a cluster-admin, who can do everything already. */
export function footholdsFrom(cluster: Cluster, start: Ref): Foothold[] {
  const index = grantIndexOf(cluster);
  const { principals, groups } = principalsOf(cluster);
  const footholds: Foothold[] = [];
  const due = new Map<number, Foothold[]>();
  const distances = new Map<Principal, number>();
  const reach = (principal: Principal, steps: Step[], isMembership = false) => {
    if ((distances.get(principal) ?? Infinity) <= steps.length) return;
    distances.set(principal, steps.length);
    for (const state of searchStatesOf(cluster, index, principal))
      append(due, steps.length + state.steps.length, { state, steps: [...steps, ...state.steps], isMembership });
    for (const group of principal.identity.groups.flatMap((name) => groups.get(name) ?? [])) reach(group, steps, true);
  };
  /** The same rules in the same scope reach the same targets, so thousands who hold one role cost one try. */
  const tried = new Set<string>();
  let hasEveryNode = false;
  const ids = new Map<unknown, number>();
  const idOf = (key: unknown) => ids.get(key) ?? ids.set(key, ids.size).size - 1;
  const goOn = ({ state, steps }: Foothold) => {
    const { principal, gained, scopes } = state;
    const isAdmin = index.grantSet(principal, undefined, gained).held.some(({ rules }) => covers(rules, EVERYTHING));
    if (isAdmin) return;
    for (const scope of scopes) {
      const grants = index.grantSet(principal, scope, gained);
      const key = [scope, ...grants.held.map(({ rules, namespace }) => `${idOf(rules)}${namespace ? 'n' : ''}`)].join();
      if (tried.has(key)) continue;
      // Impersonating a group takes a cluster-wide grant, but the user to send along may come from a namespace.
      const targets = scope
        ? [...(byNamespace(principals).get(scope) ?? []), ...(scopes.includes(undefined) ? groups.values() : [])]
        : principals;
      for (const target of targets) {
        const step =
          (distances.get(target) ?? Infinity) > steps.length + 1 && takeOver(cluster, grants, target.subject);
        if (step) reach(target, [...steps, step]);
      }
      if (!grants.isCallerRefused) tried.add(key);
    }
    const [own, root] = [
      nodeOfSubject(principal.subject),
      !hasEveryNode && cluster.nodeNames.length && nodeRootOf(cluster, index, state),
    ];
    hasEveryNode ||= Boolean(root && !root.node);
    for (const step of [
      ...indirectStepsFrom(cluster, index, state),
      ...(own ? stepsFromNode(cluster, own) : []),
      ...(root ? cluster.nodeNames.flatMap((name) => stepToNode(root, name) ?? []) : []),
    ]) {
      const target = principalOf(cluster, step.target);
      if (target) reach(target, [...steps, step]);
    }
  };
  reach(principalOf(cluster, start) ?? { subject: canonical(start), identity: identityOf(cluster, start) }, []);
  // Whoever logs in under a shared name may hold any of its credentials.
  if (start.kind === 'User') for (const each of membersOf(cluster, start)) reach(each, []);
  for (let length = 0; due.size; due.delete(length++)) {
    for (const foothold of due.get(length) ?? []) {
      const { state, steps } = foothold;
      // A group that was taken over may since have turned out to be nearer, as one of a member's.
      if (steps.length - state.steps.length !== distances.get(state.principal)) continue;
      footholds.push(foothold);
      goOn(foothold);
    }
  }
  return footholds;
}
