import type { Cluster } from '../../../apiserver/cluster';
import type { Grant } from '../../../apiserver/grant';
import { grantsNaming } from '../../../apiserver/grantLookups';
import type { Principal } from '../../../apiserver/principals';
import { principalOf } from '../../../apiserver/principals';
import { firstOf, groupBy } from '../../../model/collections';
import { derive } from '../../../model/derive';
import type { Base } from '../../../model/objects';
import { refKey } from '../../../model/ref';
import { stepwise } from '../../../model/steps';
import { canonical } from '../../../model/subjects';
import { nodeOfSubject } from '../../../plugins/node/nodes';
import { isBuiltInSubject } from '../../../plugins/rbac/builtIn';
import type { Path } from './backwards';
import { GOALS } from './goals';
import { GrantIndex } from './grantIndex';
import { givesTechnique } from './grantSet';
import { indirectStepsFrom } from './indirectSteps';
import { nodeRootOf, stepToNode } from './nodeSteps';
import { adminPathsBySubject, pathsTo } from './search';
import { searchStatesOf } from './searchStates';
import type { Step } from './step';
import { takeOver } from './takeovers';

/** A grant with which a path starts. */
export interface FirstStep {
  /** The binding or SCC to change. */
  source: Base;
  /** Whole, as its authorizer lists it. */
  grant: Grant;
  path: Path;
}

function targetsAmong(all: readonly Path[]) {
  return {
    all,
    byNamespace: groupBy(all, ({ subject }) => subject.namespace),
    nodes: all.filter(({ subject }) => nodeOfSubject(subject)),
  };
}

/** The paths that nothing but a change to their first step can end: of admins, of nodes and of the platform's own components. */
const lastingPaths = derive((cluster: Cluster) =>
  targetsAmong(
    pathsTo(cluster, 'admin').filter(
      ({ subject, steps }) => !steps.length || nodeOfSubject(subject) || isBuiltInSubject(cluster, subject),
    ),
  ),
);

const allPaths = derive((cluster: Cluster) => targetsAmong(pathsTo(cluster, 'admin')));

/** A path that a subject would have by this grant, which need not exist: alone, or together with some others of its own. */
export function pathWith(cluster: Cluster, grant: Grant, others: Grant[] = []): Path | undefined {
  const principal = principalOf(cluster, canonical(grant.subject));
  return principal && pathBy(cluster, principal, [grant, ...others], allPaths(cluster));
}

/** A path that starts with these grants alone. */
function pathBy(
  cluster: Cluster,
  principal: Principal,
  only: Grant[],
  { all, byNamespace, nodes } = lastingPaths(cluster),
): Path | undefined {
  const { subject } = principal;
  const index = new GrantIndex(cluster, undefined, only);
  return firstOf(searchStatesOf(cluster, index, principal), (state) => {
    const onTo = (target: Path | undefined, step: Step | undefined): Path | undefined =>
      target && step && target.subject !== subject
        ? { subject, steps: [...state.steps, step, ...target.steps], evidence: target.evidence }
        : undefined;
    const evidence = state.gained.length ? GOALS.admin.evidence(cluster, index, state) : undefined;
    if (evidence) return { subject, steps: state.steps, evidence };
    const root = nodes.length ? nodeRootOf(cluster, index, state) : undefined;
    return (
      firstOf(state.scopes, (scope) => {
        const grants = index.grantSet(principal, scope, state.gained);
        return firstOf(scope ? (byNamespace.get(scope) ?? []) : all, (target) =>
          onTo(target, takeOver(cluster, grants, target.subject)),
        );
      }) ??
      firstOf(indirectStepsFrom(cluster, index, state), (step) =>
        onTo(adminPathsBySubject(cluster).get(refKey(step.target)), step),
      ) ??
      (root && firstOf(nodes, (target) => onTo(target, stepToNode(root, nodeOfSubject(target.subject) ?? ''))))
    );
  });
}

const listing = stepwise();

/**
 * The grant that starts each subject's shortest path to cluster-admin, and each other grant of its own that would
 * start one if that were gone. What a member has through a group counts for the group.
 */
export const firstStepsToAdmin = derive((cluster: Cluster): FirstStep[] =>
  listing(cluster, undefined, (steps) =>
    steps.map(pathsTo(cluster, 'admin'), (shortest) => {
      const principal = principalOf(cluster, shortest.subject);
      if (!principal || !shortest.steps.length) return [];
      const used = new Set(shortest.steps[0]?.needs.map(({ source }) => source));
      return grantsNaming(cluster, shortest.subject).flatMap((grant) => {
        const { source, rules } = grant;
        if (!source || !givesTechnique(cluster, rules)) return [];
        const path = used.has(source) ? shortest : pathBy(cluster, principal, [grant]);
        return path ? { source, grant, path } : [];
      });
    }),
  ).flat(),
);
