import type { Request } from '../../apiserver/match';
import type { Level } from '../../model/level';
import type { Rule } from '../../model/objects';
import type { Ref } from '../../model/ref';

// What an error message says, before any cluster is asked.

/** The authorizers refused a request. Without a group, the message is of the older form. */
export interface RequestRefusal {
  form: 'request';
  user: string;
  request: Request;
  /** The objects that were asked for. None is the whole collection. */
  names: string[];
  /** An informer needs both list and watch, and reports only the first that it lacks. */
  isInformer: boolean;
  missingRoles: Ref[];
  /** Those of an OpenShift token, where they forbade it. */
  scopes?: string[];
  /** Set where an authorizer of the provider's forbade it, which no role overrides. */
  isOverruled: boolean;
}

/** Only the text around the remaining messages can tell their namespace. */
interface Placed {
  namespace?: string;
}

export interface EscalationRefusal extends Placed {
  form: 'escalation';
  user: string;
  groups: string[];
  kind: 'Role' | 'RoleBinding' | 'ClusterRole' | 'ClusterRoleBinding' | undefined;
  name: string | undefined;
  /** What the user does not hold. */
  rules: Rule[];
  /** The list of rules breaks off, so the user lacked more. */
  isCut: boolean;
}

/** The object that admission refused. Only a pod or a workload has a kind. */
export interface Target {
  kind?: string;
  name: string;
}

interface OfAdmission extends Placed {
  target?: Target;
  /** In the refuser's own words, which can quote any name. */
  reason?: string;
}

export interface PodSecurityRefusal extends OfAdmission {
  form: 'podSecurity';
  level: Level;
  version: string;
  isWarning: boolean;
  containers: string[];
}

export interface SccRefusal extends OfAdmission {
  form: 'scc';
  isExec: boolean;
}

export interface PolicyRefusal extends OfAdmission {
  form: 'policy';
  policy: string;
  binding?: string;
}

export interface WebhookRefusal extends OfAdmission {
  form: 'webhook';
  webhook: string;
  isUnreachable: boolean;
}

export interface SeedInUse {
  form: 'seedInUse';
  seed: string;
}

/** Something was forbidden, in words that no form fits. */
export interface UnreadRefusal {
  form: 'unread';
  /** It starts as a known form does. */
  isCut: boolean;
  reason?: string;
}

export type Refusal =
  | RequestRefusal
  | EscalationRefusal
  | PodSecurityRefusal
  | SccRefusal
  | PolicyRefusal
  | WebhookRefusal
  | SeedInUse
  | UnreadRefusal;

export interface Repeated {
  refusal: Refusal;
  times: number;
}

export const SEED_RESTRICTION_WEBHOOK = 'seed-restriction.gardener.cloud';
