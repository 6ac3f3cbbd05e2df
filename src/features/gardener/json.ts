import type { GrantJson, HoldingJson } from '../../answers/json';
import type { Verdict } from '../../apiserver/plugins';
import type { Ref } from '../../model/ref';
import type { Exposed } from '../../plugins/gardener/exposure';
import type { Delay } from '../../plugins/gardener/finalizers';
import type { Reference } from '../../plugins/gardener/references';
import type { Obstacle } from '../../plugins/gardener/retirement';

export interface SeedsJson {
  seeds: {
    name: string;
    mayDelete: { subject: Ref; grants: GrantJson[]; authorizer?: Verdict; restriction?: Verdict }[];
    /** Those for whom it depends on what was not read. */
    unknown: { subject: Ref; bindings: HoldingJson[] }[];
    blockedBy: Ref[];
    blocked: boolean | null;
    throughManagedSeed: GrantJson[];
    delayedBy: Delay[];
  }[];
  notes: string[];
}

export interface SeedJson {
  name: string;
  /** Whether the Seed object exists. Null where not all Seeds were read. */
  registered: boolean | null;
  steps: (Obstacle & { title: string; why: string; commands: string[] })[];
}

export interface SeedReachJson {
  name: string;
  objects: (Omit<Exposed, 'path' | 'grants'> & { references: Reference[] | null; grants: GrantJson[] })[];
  /** Null where what was read shows no way. */
  stepsToAdmin: number | null;
  broadRights: string[];
}
