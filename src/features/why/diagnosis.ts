import type { Outcome } from '../../apiserver/chain';
import type { Request } from '../../apiserver/match';
import type { Fix } from '../../model/changeSet';
import type { Ref } from '../../model/ref';
import { listed } from '../../model/text';
import type { Cell, Section, Warning } from '../../model/view';
import type { Refusal } from './refusal';

export type Cause =
  'rbac' | 'escalation' | 'pod-security' | 'scc' | 'admission-policy' | 'seed' | 'webhook' | 'allowed-now' | 'unknown';

/** Permissions that one subject lacks. Each carries its own namespace. */
export interface Lack {
  subject: Ref;
  permissions: Request[];
}

/** What one refusal comes to in a cluster. */
export interface Diagnosis {
  /** With the namespace that it was taken to be about. */
  refusal: Refusal;
  cause: Cause;
  /** Whether the same request would succeed now. */
  outcome: Outcome;
  /** Replaces the words that go with the outcome. */
  verdict?: Cell;
  /** What was refused, in a line. */
  summary: string;
  /** The part of the API server that refuses it, or that did. */
  stage: string;
  sections: Section[];
  warnings?: Warning[];
  /** The one whose pod was refused. */
  workload?: Ref;
  /** The least first. */
  fixes: Fix[];
  /** What the first fix grants, so that one role can end several refusals. */
  lack?: Lack;
  /** What a person can do, where no change set can be offered. */
  advice?: string;
  /** What the message leaves out, and the user can add. */
  open?: 'namespace' | 'groups';
}

/** What the user adds to the message. */
export interface Given {
  namespace?: string;
  groups: string[];
}

const VERDICTS: Record<Outcome, Cell> = {
  no: { text: 'still refused', tone: 'bad' },
  unknown: { text: 'may still be refused', tone: 'unknown' },
  yes: { text: 'allowed now', tone: 'good' },
};

export const verdictOf = ({ verdict, outcome }: Diagnosis): Cell => verdict ?? VERDICTS[outcome];

export const STAGE_VERDICTS: Record<Outcome, Cell> = {
  no: { text: 'refuses it', tone: 'bad' },
  unknown: { text: 'unknown', tone: 'unknown' },
  yes: { text: 'allows it', tone: 'good' },
};

const MOST_CHOICES = 5;

export const choosingNamespace = (text: string, namespaces: string[]): Warning => ({
  text: namespaces.length ? `${text} It could be ${listed(namespaces, MOST_CHOICES, 'or')}.` : text,
  instead: namespaces
    .slice(0, MOST_CHOICES)
    .map((namespace) => ({ label: `It was in ${namespace}`, params: { namespace } })),
});
