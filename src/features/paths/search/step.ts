import type { Grant } from '../../../apiserver/grant';
import { ruleOf } from '../../../apiserver/permissions';
import type { Role, Rule } from '../../../model/objects';
import { type Ref, ref, refOf } from '../../../model/ref';
import type { PermissionGrant } from './grantSet';

/** Taking over one identity or node, or gaining a right. */
export interface Step {
  technique: string;
  /** Such as "create a pod that runs as it". */
  how: string;
  /** The same in fewer words, for a card: "create a pod". */
  label: string;
  /** The identity that is taken over, or the role that is gained. */
  target: Ref;
  /** An existing object that the step works on. */
  via?: Ref;
  /** Where a role is gained. */
  namespace?: string;
  /** Set where it rests on a condition that was not read, which its words name. */
  isLikely?: boolean;
  /** Replaces "Take over …" or "Gain …". */
  lead?: string;
  /** A sentence that follows the step's own. */
  remark?: string;
  needs: (Grant & Partial<Pick<PermissionGrant, 'request'>>)[];
}

export const ifAll = (...needs: (PermissionGrant | undefined)[]): PermissionGrant[] | undefined =>
  needs.includes(undefined) ? undefined : (needs as PermissionGrant[]);

/** A step after which the subject holds one more grant. */
export interface SelfGrant {
  step: Step;
  gained: Grant;
}

export const GAINED = { id: 'gained', title: 'the rights just gained' };

/** It is in no object yet: a step of a path makes it. */
export const gainedGrant = (subject: Ref, namespace: string | undefined, rules: Rule[], role?: Role): Grant => ({
  by: GAINED,
  subject,
  namespace,
  rules,
  roleRef: role && refOf(role),
});

/** Secrets are never read, so a step can name none. */
export const ANY_SECRET = ref('Secret', 'any');

export const READ_SECRETS = [ruleOf({ verb: 'get', resource: 'secrets' })];
