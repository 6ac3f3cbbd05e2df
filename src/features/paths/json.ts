import type { GrantJson, HoldingJson } from '../../answers/json';
import type { Request } from '../../apiserver/match';
import type { Ref } from '../../model/ref';

export interface StepJson {
  technique: string;
  how: string;
  target: Ref;
  targetState?: string;
  /** Other identities, equally near the goal, on which the same technique works. At most about 50 are tried. */
  otherTargets?: Ref[];
  /** On a path to a goal: whether removing `target` from its bindings cuts the subject off. Null where not tried. */
  isTargetNeeded?: boolean | null;
  via?: Ref;
  namespace?: string;
  /** A grant that opens a node has no single request. */
  permissions: (Partial<Omit<Request, 'namespace'>> & GrantJson)[];
}

export interface PathsJson {
  /** A fixed goal, or `permission` with its requests. */
  goal: string;
  requests?: Request[];
  /** Distances without and with the what-if, where they differ. Null is no path. */
  changedByWhatIf?: { subject: Ref; before: number | null; after: number | null }[];
  subjects: { subject: Ref; asMemberOf?: string; steps: StepJson[]; arrival: { how: string; grants: GrantJson[] } }[];
  dependingOnSecrets: { subject: Ref; target: Ref; condition: string; grants: GrantJson[] }[];
  unknown: HoldingJson[];
}

export interface PathsFromJson extends Pick<PathsJson, 'dependingOnSecrets' | 'unknown'> {
  from: Ref;
  /** The identities that it can take over. */
  subjects: { subject: Ref; steps: StepJson[] }[];
  permissions: {
    namespace: string | null;
    risks: { risk: string; severity: string; isByName: boolean }[];
    heldBy: Ref;
    steps: StepJson[];
    grants: GrantJson[];
  }[];
  goals: { goal: string; steps: StepJson[]; how: string }[];
}

export interface CutsJson {
  cuts: { binding: Ref; uses: number; cutOff: Ref[] }[];
}
