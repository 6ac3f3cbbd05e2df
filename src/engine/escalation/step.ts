import type { Ref } from '../../model/ref';
import type { PermissionGrant } from './grantSet';

/** Taking over one identity, or granting oneself a role. */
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
  needs: PermissionGrant[];
}

export const ifAll = (...needs: (PermissionGrant | undefined)[]): PermissionGrant[] | undefined =>
  needs.includes(undefined) ? undefined : (needs as PermissionGrant[]);
