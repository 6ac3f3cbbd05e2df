import type { QueryContext } from '../../answers/context';
import { Table } from '../../answers/table';
import type { Chapter } from '../../formats/document';
import { consultApart } from '../../model/gaps';
import { count } from '../../model/text';
import { CHANGE_PREFIX, fingerprint, isCovered, problemOf } from '../findings/acceptance';
import { judged } from '../findings/judged';

const STATES = {
  accepted: (expires: string) => `accepted until ${expires}`,
  expired: (expires: string) => `EXPIRED after ${expires}`,
  changed: () => 'VOID: the access has grown or changed since it was accepted',
  unmatched: () => 'matches no finding',
  ofChange: (expires: string) => `accepted until ${expires}, for one change`,
};

/** Each entry of the policy, with what has become of it. */
export function acceptedRisks(context: QueryContext) {
  const { policy, today } = context;
  if (!policy?.accepted.length) return [];
  const byProblem = new Map(
    consultApart(() => judged(context)).value.findings.map((each) => [fingerprint(each).trim(), each]),
  );
  return policy.accepted.map((risk) => {
    const [finding, expired] = [byProblem.get(problemOf(risk.id)), risk.expires < today];
    const state: keyof typeof STATES = expired
      ? 'expired'
      : !finding
        ? risk.id.startsWith(CHANGE_PREFIX)
          ? 'ofChange'
          : 'unmatched'
        : isCovered(finding, risk.id)
          ? 'accepted'
          : 'changed';
    return { ...risk, expired, state };
  });
}

export function acceptedChapter(context: QueryContext): Chapter {
  const risks = acceptedRisks(context);
  const { policy } = context;
  const summary =
    policy &&
    `The policy (${policy.name}) accepts ${count(risks.length, 'risk')} in the whole cluster. People stay in this review even if their risk is accepted.`;
  return {
    title: 'Accepted risks',
    lines: [summary ?? 'No policy file was given.'],
    table: new Table('', risks, [
      { id: 'id', title: 'Finding', cell: ({ id }) => problemOf(id) },
      { id: 'reason', title: 'Reason', cell: ({ reason }) => reason },
      { id: 'owner', title: 'Owner', cell: ({ owner }) => owner },
      {
        id: 'state',
        title: 'State',
        cell: ({ expires, state }) => STATES[state](expires),
      },
    ]).page({ all: true }),
  };
}
