import { findingsAcross } from './findings';
import { clustersAcross } from './fleet';
import { offboardAcross } from './offboarding';
import { reviewAcross } from './people';
import { whoCanAcross } from './whoCan';

/** The questions about all open clusters. Each cluster answers `part`, and `join` makes one answer of those. */
export const ACROSS = {
  clustersAcross: { part: 'fleetPart', join: clustersAcross },
  whoCanAcross: { part: 'whoCanPart', join: whoCanAcross },
  findingsAcross: { part: 'findingsPart', join: findingsAcross },
  reviewAcross: { part: 'peoplePart', join: reviewAcross },
  offboardAcross: { part: 'offboardPart', join: offboardAcross },
} as const;

export type AcrossName = keyof typeof ACROSS;
export type AnswerAcross<Q extends AcrossName> = ReturnType<(typeof ACROSS)[Q]['join']>;
