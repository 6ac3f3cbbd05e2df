import type { Setting } from '../model/assumptions';
import type { Base } from '../model/objects';
import type { PodTemplate } from '../model/pod';
import type { PodSecurityConfig } from '../model/podSecurityConfig';
import type { Ref } from '../model/ref';
import type { Access } from './access';
import type { Cluster } from './cluster';
import type { Grant, PluginName } from './grant';
import type { GrantLister } from './grantLookups';
import type { Request } from './match';
import type { Workload } from './workloads';

// The three kinds of plugin that an API server is made of, as in kube-apiserver. A request meets them in this order.

/** What the API server knows of a caller. */
export interface Identity {
  user?: string;
  groups: string[];
  /** Those of an OpenShift OAuth token, where they limit it. */
  scopes?: string[];
}

/** One way to log in, with the user name and the groups that it gives. */
export interface Login {
  user: string;
  groups: string[];
  /** What a person presents, where several credentials can lead to one user name. */
  credential?: string;
}

/** Says who exists, and who is in which group. */
export interface Authenticator {
  logins?(cluster: Cluster): Login[];
  /** Set where its logins are only some of each group's members. */
  isSample?: true;
  /** Identities that exist by themselves, as service accounts do. */
  subjects?(cluster: Cluster): Ref[];
  /** The groups that come with a subject's kind of credential. */
  impliedGroups?(cluster: Cluster, subject: Ref): string[];
}

/** An identity as it is, or as a path leaves it. */
export interface Caller extends Identity {
  gained?: Grant[];
  /** An object whose grants are left out. */
  without?: Base;
}

/** Whether one plugin lets a request through, and why. */
export interface Verdict {
  /** None where it cannot be told. */
  allowed: boolean | undefined;
  why: string;
  /** The objects that lead from the one in question to the caller. */
  path?: Ref[];
}

export interface Decision {
  decision: 'allow' | 'deny' | 'noOpinion' | 'unknown';
  /** Every grant that allows the request, since taking access away means removing them all. */
  grants?: Grant[];
  /** Grants that apply, and whose role was not read. */
  unread?: Grant[];
  /** Set where it is unknown only because the authorizer's own data was not given. */
  isUnread?: true;
  /** From an authorizer that goes by rules of its own. */
  verdict?: Verdict;
}

/** For an authorizer that never denies. */
export const decisionOf = (verdict: Verdict): Decision => ({
  decision: verdict.allowed ? 'allow' : verdict.allowed === false ? 'noOpinion' : 'unknown',
  verdict,
});

export interface Authorizer<G extends Grant = Grant> extends PluginName, GrantLister<G> {
  /** None where it is not asked about this caller. */
  authorize(cluster: Cluster, caller: Caller, request: Request): Decision | undefined;
  /** Set where it can deny, so that what it does not know makes a later authorizer's "allow" unknown too. */
  mayDeny?: true;
  /** Set where it allows nothing, and is asked only about one token's limits, which no listed subject has. */
  onlyNarrowsTokens?: true;
  /** The grants that follow from references between objects. They are too many to list for everyone at once. */
  grantsByReference?(cluster: Cluster, subject: Ref, isSensitiveOnly: boolean): Grant[];
  /** Replaces the search of its grants, where rules cannot say all that it allows. `isBrief` leaves out limited access. */
  accessTo?(cluster: Cluster, requests: Request[], isBrief?: boolean): Access[];
}

/** What admission sees of a request. */
export interface AdmissionAttributes {
  /** None where it is not known who will make the request. */
  caller?: Caller;
  request: Request;
  /** The pod that is created, as earlier plugins left it. */
  pod?: PodTemplate;
  /** The workload whose next pod it is. */
  workload?: Workload;
  /** Set where an earlier plugin may fill in more of the pod than is known. */
  mayBeFilledIn?: boolean;
}

export interface AdmissionVerdict extends Verdict, Pick<AdmissionAttributes, 'pod' | 'mayBeFilledIn'> {
  /** Set where the plugin has weighed what was not read itself. */
  isSettled?: boolean;
  blockedBy?: Ref[];
  /** The level, SCCs or policies that refuse a pod. */
  refusedBy?: Ref[];
}

export interface AdmissionPlugin extends PluginName {
  /** None where it is not called. A plugin that mutates returns the pod, and comes before those that validate. */
  admit(cluster: Cluster, attributes: AdmissionAttributes): AdmissionVerdict | undefined;
}

/** What Pod Security admission goes by besides a namespace's labels. */
export interface ServerDefaults
  extends Pick<PodSecurityConfig, 'defaults' | 'exemptions'>,
    Omit<Setting<never>, 'value'> {}

export interface Plugins {
  authenticators: Authenticator[];
  authorizers: Authorizer[];
  admission: AdmissionPlugin[];
  /** What a platform is known to configure for Pod Security admission. */
  podSecurityDefaults: ((cluster: Cluster) => ServerDefaults | undefined)[];
}
