import type { Cluster } from '../../apiserver/cluster';
import { describeTarget, type Request } from '../../apiserver/match';
import type { Verdict } from '../../apiserver/plugins';
import { describeRef, refOf } from '../../model/ref';
import { followPodEdge, hasClaim, isPodEdge, unlessPodsUnread } from './graph';
import { podsOnNode } from './nodes';
import {
  type AuthorizerPolicy,
  authorizerPolicyFor,
  describeReach,
  mayBeOff,
  mayBeWider,
  selectedNodes,
} from './policy';

export const MAY_BE_OFF = 'The Node authorizer allows it only with a feature gate, which may be off in this cluster.';
export const MAY_BE_WIDER =
  'Before Kubernetes 1.34, every node may do this unless the feature gate AuthorizeNodeWithSelectors is on.';

function byPolicy(cluster: Cluster, node: string, policy: AuthorizerPolicy, request: Request): Verdict {
  const { reach } = policy;
  const { verb, name, namespace } = request;
  const action = `${verb} ${describeTarget(request)}`;
  if (policy.namespace && namespace !== policy.namespace)
    return { allowed: false, why: `A node may ${action} only in ${policy.namespace}.` };
  if (reach === 'any') return { allowed: true, why: `The Node authorizer lets every node ${action}.` };
  if (selectedNodes(policy, request).includes(node))
    return { allowed: true, why: `A node may ${action} with the field selector spec.nodeName=${node}.` };
  const limit = `A node may ${action}, but only ${describeReach(reach)}`;
  if (reach === 'own') return { allowed: name === node, why: `${limit}.` };
  if (!name) return { allowed: false, why: `${limit}, by name${policy.bySelector ? ' or by field selector' : ''}.` };
  if (isPodEdge(reach))
    return namespace
      ? followPodEdge(cluster, node, { kind: reach, name, namespace })
      : { allowed: false, why: `${limit}, in that pod’s namespace.` };
  if (reach === 'unread') return { allowed: undefined, why: `${limit}, and they are not read.` };
  const claimant = podsOnNode(cluster, node).find(hasClaim);
  return claimant
    ? {
        allowed: undefined,
        why: `${describeRef(refOf(claimant))} on node ${node} has a claim, whose volume is not read.`,
      }
    : { allowed: false, why: `No pod on node ${node} has a claim.` };
}

/** What the Node authorizer says. */
export function nodeVerdictOn(cluster: Cluster, node: string, request: Request): Verdict {
  if (!node) return { allowed: false, why: 'The user name does not include a node’s name.' };
  const policy = authorizerPolicyFor(request);
  if (!policy)
    return { allowed: false, why: `The Node authorizer lets no node ${request.verb} ${describeTarget(request)}.` };
  const verdict = unlessPodsUnread(() => byPolicy(cluster, node, policy, request));
  if (verdict.allowed && mayBeOff(cluster, policy)) return { allowed: undefined, why: MAY_BE_OFF };
  return !verdict.allowed && mayBeWider(cluster, policy) ? { allowed: undefined, why: MAY_BE_WIDER } : verdict;
}
