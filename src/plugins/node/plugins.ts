import type { Grant, ScopedRules } from '../../apiserver/grant';
import { grantsAmong } from '../../apiserver/grant';
import type { AdmissionPlugin, Authenticator, Authorizer } from '../../apiserver/plugins';
import { decisionOf } from '../../apiserver/plugins';
import { assuming } from '../../model/gaps';
import type { Ref } from '../../model/ref';
import { group } from '../../model/subjects';
import { NODES } from '../../model/wellKnown';
import { nodeAccessTo } from './nodeAccess';
import { nodeVerdictOn } from './nodeAuthorizer';
import { nodeRestriction } from './nodeRestriction';
import { NODE_RULES, nodeRules } from './nodeRules';
import { mayHaveUnseenNodes, nodeOf, nodeOfSubject, nodeUser } from './nodes';
import { authorizerPolicyFor } from './policy';

const NAME = { id: 'node', title: 'Node authorizer' };

const grantTo = (subject: Ref, { namespace, rules }: ScopedRules, why: string): Grant => ({
  by: NAME,
  subject,
  namespace,
  rules,
  why,
});

const STANDING = [grantTo(group(NODES), { rules: NODE_RULES }, 'The Node authorizer lets every node do this.')];

/** A kubelet's certificate names its node, and puts it in system:nodes. */
export const kubeletCertificates: Authenticator = {
  subjects(cluster) {
    if (mayHaveUnseenNodes(cluster)) assuming(() => cluster.coverage.check('Pod'));
    else if (cluster.nodeNames.length) cluster.coverage.check('Pod');
    return cluster.nodeNames.map(nodeUser);
  },
  impliedGroups(cluster, subject) {
    const node = nodeOfSubject(subject);
    return node && cluster.hasNode(node) ? [NODES] : [];
  },
};

/** It lists nothing until some pod shows that the cluster has a node. */
export const nodeAuthorizer: Authorizer = {
  ...NAME,
  authorize(cluster, caller, request) {
    const node = nodeOf(caller);
    if (node !== undefined) return decisionOf(nodeVerdictOn(cluster, node, request));
    // Without a user name, the caller stands for any member of its groups.
    const grants = !caller.user && caller.groups.includes(NODES) ? grantsAmong(STANDING, request) : [];
    return grants.length ? { decision: 'allow', grants } : undefined;
  },
  grants: (cluster, namespace) => (!namespace && cluster.nodeNames.length ? STANDING : []),
  grantsByReference(cluster, subject) {
    const node = nodeOfSubject(subject);
    const why = 'The Node authorizer lets a node get its own objects, and those that its pods use.';
    return node ? nodeRules(cluster, node).map((each) => grantTo(subject, each, why)) : [];
  },
  accessTo(cluster, requests) {
    if (cluster.nodeNames.length) return nodeAccessTo(cluster, requests).map((each) => ({ ...each, by: NAME }));
    const asked = requests.find(authorizerPolicyFor);
    if (asked && mayHaveUnseenNodes(cluster)) assuming(() => cluster.coverage.check('Pod', asked.namespace));
    return [];
  },
};

export const nodeRestrictionPlugin: AdmissionPlugin = {
  id: 'nodeRestriction',
  title: 'NodeRestriction',
  admit(cluster, { caller, request }) {
    const node = caller && nodeOf(caller);
    return node === undefined ? undefined : nodeRestriction(cluster, node, request);
  },
};
