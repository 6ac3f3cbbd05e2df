import type { Outcome } from '../../apiserver/chain';
import type { Cause } from './diagnosis';

export interface RefusalJson {
  /** What `--only` takes. */
  number: number;
  cause: Cause;
  /** Whether the same request would succeed now. */
  outcome: Outcome;
  stage: string;
  summary: string;
  times: number;
  explanation: { title: string; lines: string[] }[];
  advice: string | null;
  fixes: { title: string }[];
}

export interface WhyJson {
  /** Of the first refusal, where those that would still be refused come first. */
  cause: Cause;
  /** The least first. Several refusals have one fix. */
  fixes: { title: string }[];
  refusals: RefusalJson[];
}
