import { flagParam } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import { severityCell } from '../../answers/risk';
import { Table } from '../../answers/table';
import { groupBy, sortBy } from '../../model/collections';
import { isConclusive } from '../../model/gaps';
import { SEVERITIES, type Severity } from '../../model/severity';
import { count, formatNumber } from '../../model/text';
import { fingerprint } from '../findings/acceptance';
import { isAccepted, judged } from '../findings/judged';
import { sentenceOf } from '../findings/sentences';
import { NONE_IN_THE_REST, shownOf } from '../findings/summary';
import { captionAcross, type Fleet, type Read, readShare, unreadOf } from './join';
import { type Part, partOf } from './part';

interface Brief {
  id: string;
  severity: Severity;
  sentence: string;
  evidence: string;
  isNew?: boolean;
}

interface FindingsPart extends Part {
  findings: Brief[];
  accepted: number;
}

export const findingsPart = defineQuestion({
  params: { all: flagParam },
  answer: (context, { all }) => ({
    ...partOf(context),
    findings: shownOf(context, all).map(
      (each): Brief => ({
        id: fingerprint(each).trim(),
        severity: each.severity,
        sentence: sentenceOf(each),
        evidence: each.evidence,
        isNew: each.isNew,
      }),
    ),
    accepted: judged(context).findings.filter(isAccepted).length,
  }),
});

type Found = Brief & { member: Read<FindingsPart> };

/** The same finding in several clusters is one row. */
export function findingsAcross<P extends FindingsPart>(fleet: Fleet<P>) {
  const all = fleet.read.flatMap((member) => member.part.findings.map((each): Found => ({ ...each, member })));
  const rows = sortBy(
    groupBy(all, ({ id, severity, sentence, evidence }) => [id, severity, sentence, evidence].join('\0')).values(),
    (same) => -SEVERITIES.indexOf(same[0]?.severity ?? 'info') * 1000 - same.length,
  ) as [Found, ...Found[]][];
  const gravest = rows[0]?.[0].severity;
  const grave = all.filter(({ severity }) => severity === gravest).length;
  const accepted = fleet.read.reduce((sum, { part }) => sum + part.accepted, 0);
  const isWhole = !unreadOf(fleet).length && fleet.read.every(({ part }) => isConclusive(part.gaps));
  const none = isWhole ? `No problems found in ${readShare(fleet)}` : NONE_IN_THE_REST;
  const title = gravest
    ? `${count(all.length, 'finding')} in ${readShare(fleet)}, ${formatNumber(grave)} of them ${gravest}`
    : none;
  return {
    caption: captionAcross(fleet, title, [
      'A finding that several clusters have is listed once, and counted in each.',
      accepted > 0 && `${count(accepted, 'accepted finding is', 'accepted findings are')} left out.`,
    ]),
    table: new Table('Findings', rows, [
      {
        id: 'severity',
        title: 'Severity',
        cell: ([{ severity }]) => severityCell(severity),
        sort: ([{ severity }]) => SEVERITIES.indexOf(severity),
      },
      { id: 'finding', title: 'Finding', cell: ([{ sentence, evidence }]) => ({ text: sentence, sub: evidence }) },
      {
        id: 'clusters',
        title: 'Clusters',
        cell: (same) => ({
          text: '',
          items: same.map(({ member, id, isNew }) => ({
            text: isNew ? `${member.name} (new)` : member.name,
            link: { path: '/findings', params: { fix: id } },
            cluster: member.id,
          })),
        }),
        sort: ({ length }) => length,
      },
    ]),
  };
}
