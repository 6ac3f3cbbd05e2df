import { captionOf } from '../../answers/context';
import { defineQuestion } from '../../answers/question';
import type { Cluster } from '../../apiserver/cluster';
import { sortBy } from '../../model/collections';
import { consult, isConclusive, mayHoldMore } from '../../model/gaps';
import { SEVERITIES } from '../../model/severity';
import { count } from '../../model/text';
import { seedDeletion } from '../../plugins/gardener/seedAccess';
import { seedNames } from '../../plugins/gardener/topology';
import { summaryOf } from '../findings/summary';
import type { Figure } from './figure';
import { holdersFigure } from './holders';
import { keyFigures } from './keyFigures';
import { type FindingFigure, firstSteps } from './suggestions';

const MOST_GROUPS = 5;

function seedFigures(cluster: Cluster): Figure[] {
  const { value: names, gaps } = consult(() => seedNames(cluster));
  const blocks = names.map((name) => seedDeletion(cluster, name).isBlocked);
  const isFloor = mayHoldMore(gaps);
  const list = { path: '/seeds', params: { tab: 'summary' } };
  return [
    { id: 'all', amount: names.length, label: 'Seeds in all', tone: 'muted', link: list, isFloor },
    {
      id: 'unblocked',
      amount: blocks.filter((isBlocked) => isBlocked === 'no').length,
      label: 'Seeds that no Shoot protects from deletion',
      tone: 'bad',
      link: { ...list, params: { ...list.params, unblocked: '1' } },
      isFloor: isFloor || blocks.includes('unknown'),
    },
    holdersFigure(cluster, 'seeds'),
  ];
}

/** Asked apart from the overview, so that it does not hold up the first screen of a large cluster. */
export const risks = defineQuestion({
  params: {},
  answer(context) {
    const { cluster } = context;
    const { value, gaps } = consult(() => summaryOf(context));
    const { groups, shown, none, newOnes } = value;
    const found = groups.map(
      (group): FindingFigure => ({
        id: group.id,
        amount: group.amount,
        label: group.title,
        tone: group.severity.tone ?? 'muted',
        link: { path: '/findings', params: { group: group.id } },
        severity: SEVERITIES.find((each) => each === group.severity.text) ?? 'info',
        ...(cluster.whole && { isFloor: true }),
        fix: group.fix,
        newOnes: group.newOnes,
      }),
    );
    // Findings puts the new ones first. Here the gravest lead.
    const figures = sortBy(found, ({ severity }) => -SEVERITIES.indexOf(severity));
    const { value: steps, gaps: ofSteps } = consult(() => firstSteps(cluster, figures));
    return {
      caption: captionOf(context, 'Do these first', [newOnes && `Findings: ${newOnes}`]),
      figures: keyFigures(context),
      steps,
      noSteps: isConclusive([...gaps, ...ofSteps]) ? 'Nothing is urgent' : 'Nothing urgent found',
      holders: (['secrets', 'pods', 'exec', 'impersonate'] as const).map((id) => holdersFigure(cluster, id)),
      findings: shown.length ? count(shown.length, 'finding') : none,
      groups: figures.slice(0, MOST_GROUPS),
      seeds: cluster.isGarden ? seedFigures(cluster) : undefined,
    };
  },
});
