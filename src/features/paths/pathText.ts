import { textCard } from '../../answers/cards';
import { accountState, describeGrant, grantJson } from '../../answers/grants';
import type { Cluster } from '../../apiserver/cluster';
import type { Grant } from '../../apiserver/grant';
import { describeGrantor, sourceRefs } from '../../apiserver/grant';
import { describeRequest, describeScope } from '../../apiserver/match';
import { present, unique } from '../../model/collections';
import type { Card } from '../../model/graph';
import { describeRef, isSubject } from '../../model/ref';
import { count, listed } from '../../model/text';
import { type Cell, linkTo } from '../../model/view';
import type { StepJson } from './json';
import type { Path } from './search/search';
import type { Step } from './search/step';
import { ANY_SECRET, GAINED } from './search/step';

export const describeGrantors = (grants: Grant[]) => listed(unique(grants.map(describeGrantor)), 2);

function stepCell(cluster: Cluster, { technique, how, lead, remark, target, via, namespace, needs }: Step): Cell {
  const state = isSubject(target) ? accountState(cluster, target) : describeScope(namespace);
  const requests = unique(needs.flatMap(({ request }) => (request ? describeRequest(request) : [])));
  const verb = technique === 'constrained-impersonation' ? 'Act as' : isSubject(target) ? 'Take over' : 'Gain';
  return {
    text: `${lead ?? `${verb} ${describeRef(target)}${state ? ` (${state})` : ''}`}: ${how}${via?.kind === 'Pod' && !lead ? ` ${via.name}` : ''}.${remark ? ` ${remark}` : ''}`,
    sub: needs.length
      ? `${requests.length ? `Needs ${listed(requests, 4)}, from` : 'From'} ${describeGrantors(needs)}.`
      : undefined,
    link: target === ANY_SECRET ? undefined : linkTo(target),
    mentions: sourceRefs(needs),
  };
}

export function describePath(cluster: Cluster, { steps, evidence, asMemberOf }: Path): Cell[] {
  const end = {
    text: `${steps.length ? 'That' : 'It'} ${evidence.how}.`,
    sub: evidence.grants.length ? `From ${describeGrantors(evidence.grants)}.` : undefined,
    mentions: sourceRefs(evidence.grants),
  };
  return [
    asMemberOf && { text: `As a member of ${asMemberOf}:` },
    ...steps.map((step) => stepCell(cluster, step)),
    end,
  ].filter(present);
}

/** For a graph's side panel, which has room for the rules. */
export const describePathWithRules = (cluster: Cluster, path: Path): Cell[] =>
  describePath(cluster, path).map((cell, index, cells) => {
    const step = path.steps[index - Number(Boolean(path.asMemberOf))];
    const grants = index === cells.length - 1 ? path.evidence.grants : (step?.needs ?? []);
    const stored = grants.filter(({ by }) => by !== GAINED);
    return stored.length ? { ...cell, sub: undefined, lines: unique(stored.map(describeGrant)) } : cell;
  });

export const stepsCell = ({ steps }: Path): Cell =>
  steps.length ? { text: count(steps.length, 'step'), tone: 'warn' } : { text: 'direct', tone: 'bad' };

export const wayCell = (cluster: Cluster, path: Path): Cell => ({
  mentions: [
    ...path.steps.flatMap(({ target, needs }) => [target, ...sourceRefs(needs)]),
    ...sourceRefs(path.evidence.grants),
  ],
  text: describePath(cluster, path)
    .map(({ text, sub }) => `${text} ${sub ?? ''}`.trim())
    .join(' '),
});

export const techniqueCard = (column: number, { technique, label }: Step): Card =>
  textCard(column, `technique/${technique}/${label}`, 'technique', 'Technique', label, { asEdge: 'labelled' });

export const stepJson = (cluster: Cluster, { needs, label: _, lead: __, isLikely: ___, ...step }: Step): StepJson => ({
  ...step,
  targetState: accountState(cluster, step.target),
  permissions: needs.map((held) => ({ ...held.request, ...grantJson(held) })),
});
