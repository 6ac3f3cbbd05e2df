import type { GrantJson, HoldingJson } from '../../answers/json';
import type { Outcome } from '../../apiserver/chain';
import type { Request } from '../../apiserver/match';
import type { Identity } from '../../apiserver/plugins';
import type { Ref } from '../../model/ref';
import type { Restriction } from './restriction';
import type { ListedRule } from './ruleList';

export interface CanIJson {
  allowed: boolean;
  outcome: Outcome;
  identity: Identity;
  request: Request;
  reasons: string[];
  grants: GrantJson[];
}

export interface CanIListJson {
  identity: Identity;
  namespace: string | null;
  rules: (Omit<ListedRule, 'sources'> & { sources: (HoldingJson & { verbs: string[]; noEffect?: boolean })[] })[];
  /** What could give more, because its rules were not read. */
  unknown: HoldingJson[];
}

export interface SubjectAccessJson {
  subject: Ref;
  /** For a group, once a members file is given. */
  members?: string[];
  grants: ((GrantJson | { by: string; why?: string }) & {
    verbs: string[];
    limit?: string;
    names?: string[];
    seedRestriction?: Restriction;
    /** On OpenShift, for exec and attach. */
    sccAdmission?: Restriction;
  })[];
}

export interface WhoCanJson {
  subjects: SubjectAccessJson[];
  limited: SubjectAccessJson[];
  /** Those bound to a role that was not read. */
  unknown: SubjectAccessJson[];
}
