import type { Ref } from '../../model/ref';
import type { Held } from './powers';

/** Taking over one identity, or granting oneself a role. */
export interface Step {
  technique: string;
  /** Such as "create a pod that runs as it". */
  how: string;
  /** The identity that is taken over, or the role that is gained. */
  target: Ref;
  /** An existing object that the step works on. */
  via?: Ref;
  /** Where a role is gained. */
  namespace?: string;
  needs: Held[];
}

export const ifAll = (...needs: (Held | undefined)[]): Held[] | undefined =>
  needs.includes(undefined) ? undefined : (needs as Held[]);
