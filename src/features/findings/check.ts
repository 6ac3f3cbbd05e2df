import type { Cluster } from '../../apiserver/cluster';
import type { Ref } from '../../model/ref';
import type { Severity } from '../../model/severity';
import type { Steps } from '../../model/steps';
import type { Extent } from './extent';

/** One kind of problem: what its findings have in common. */
export interface FindingRule {
  id: string;
  title: string;
  consequence: string;
  fix: string;
}

/** Why a finding is not shown by default. */
export const SUPPRESSIONS = {
  'built-in': 'shipped with the platform',
  'default-role': 'the role is a default one, which manifests do not include',
  'unchanged-role': 'common and mostly harmless; shown only for a role that has changed',
  'other-group': 'the rule also names another API group',
  'optional-api': 'roles often name optional APIs',
  deprecated: 'already shown as deprecated',
  'beside-dangerous': 'the other binding is far wider, and is the one to narrow',
  'own-api': 'the wildcard covers nothing sensitive, such as an operator’s own API',
  'shown-as-grant': 'already reported by another finding',
};

export interface Finding {
  rule: FindingRule;
  severity: Severity;
  /** The object at fault comes first. */
  objects: Ref[];
  evidence: string;
  /** Tells two findings on the same objects apart. It holds ids and names only, so that no rewording changes it. */
  key?: string;
  /** What it is about, in keys. An id that ends in ten hex digits holds their digest, so they are part of the policy file's format. */
  facts?: string[];
  /** How far it reaches. When that widens, it is new in a comparison, and an acceptance ends. By default, its facts or else its further objects. */
  extent?: Extent;
  /** Set where the baseline has the same fault on another object, as before a binding was renamed. */
  isMoved?: boolean;
  /** What it is about, in keys that other checks share. Accepting a finding accepts the change with the same causes, and the reverse. */
  causes?: string[];
  suppressed?: keyof typeof SUPPRESSIONS;
}

export interface Check {
  id: string;
  /** The gravest severity that it gives. What it could not read matters only to a gate at or below that. */
  worst: Severity;
  /** A finding that rests on something's absence must be sure of it: see `surely` and `Cluster.lacks`. */
  find(cluster: Cluster, baseline: Cluster | undefined, steps: Steps): Iterable<Finding>;
}

/** A check for what only a comparison shows. All that it finds is new. */
export interface ChangeCheck extends Pick<Check, 'id' | 'worst'> {
  compare(before: Cluster, after: Cluster, steps: Steps): Iterable<Finding>;
}

export interface ReportedFinding extends Finding {
  check: string;
  /** Set where it is about the change itself, so that only this comparison shows it. */
  isOfChange?: true;
  /** With a baseline: whether that lacks it. */
  isNew?: boolean;
  /** Set where it is new only in that it is graver or reaches further. */
  hasWidened?: boolean;
}
