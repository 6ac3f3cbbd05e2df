import { defineQuestion } from '../../answers/question';
import { present } from '../../model/collections';
import { count, listed } from '../../model/text';
import { driftAcross, type RightsPart } from './drift';
import { driftJson, driftTable, gravestFirst } from './driftTable';
import { type FiguresPart, figureJson, figuresIn, figuresJson, figuresTable, totalsOf } from './figures';
import { captionAcross, commonJson, type Fleet, JOINED_BY_NAME, namesOf, readShare, unreadOf } from './join';
import { levelsAcross, levelsIn } from './levels';
import { type PeoplePart, peopleAcross, peopleIn } from './people';
import { rightsIn } from './rights';

type FleetPart = FiguresPart & PeoplePart & RightsPart;

export const fleetPart = defineQuestion({
  params: {},
  answer: (context, _, steps) => ({
    ...peopleIn(context, { selector: undefined, namespaces: undefined, permission: undefined }, steps),
    ...figuresIn(context),
    ...levelsIn(context),
    rights: rightsIn(context),
  }),
});

function headlineOf(fleet: Fleet, subjects: number, levels: number, perhaps: number, isSure: boolean): string {
  if (fleet.read.length < 2)
    return fleet.members.length < 2
      ? 'One cluster is open'
      : `Only ${namesOf(fleet.read)} has been read, so there is nothing to compare`;
  const differences = [subjects && count(subjects, 'subject'), levels && count(levels, 'namespace')].filter(present);
  if (differences.length)
    return `${listed(differences)} ${subjects + levels > 1 ? 'differ' : 'differs'} between ${readShare(fleet)}`;
  if (perhaps) return `${count(perhaps, 'subject')} may differ between ${readShare(fleet)}`;
  return isSure
    ? `${readShare(fleet)} grant the same rights and enforce the same levels`
    : `No differences found in ${readShare(fleet)}`;
}

/** The open clusters side by side: their figures, their people, and where they differ. */
export function clustersAcross(fleet: Fleet<FleetPart>) {
  const drifts = gravestFirst(driftAcross(fleet));
  const [sure, unsure] = [true, false].map((wanted) => drifts.filter(({ isSure }) => isSure === wanted));
  const [accounts = [], others = []] = [true, false].map((is) =>
    drifts.filter(({ subject }) => (subject.kind === 'ServiceAccount') === is),
  );
  const [levels, people, totals] = [levelsAcross(fleet), peopleAcross(fleet, 10), totalsOf(fleet)];
  const isWhole = !unreadOf(fleet).length && fleet.read.every(({ part }) => !part.gaps.length && !part.unreadCloud);
  const caption = captionAcross(
    fleet,
    headlineOf(
      fleet,
      sure?.length ?? 0,
      levels.differing,
      unsure?.length ?? 0,
      isWhole && !(levels.unknown + levels.unlabelled + levels.inOneOnly),
    ),
    [
      JOINED_BY_NAME,
      'Rights are compared by what they allow, whatever the roles and bindings are called. A role that was not read is compared by its name.',
      'A group’s members are listed only where their own bindings or groups differ.',
      Boolean(unsure?.length) &&
        `The rights of ${count(unsure?.length ?? 0, 'more subject')} may differ, depending on what was not read.`,
    ],
    true,
  );
  return {
    caption,
    totals,
    isCompared: fleet.read.length > 1,
    table: figuresTable(fleet),
    people: people.table,
    peopleHeadline: people.headline,
    drift: driftTable(fleet, 'Users and groups whose rights differ', others),
    accounts: driftTable(fleet, 'Service accounts whose rights differ', accounts),
    levels: levels.table,
    /** What the table of levels folds away. */
    otherLevels: [
      levels.equal > 0 &&
        `${count(levels.equal, 'namespace enforces', 'namespaces enforce')} the same wherever ${levels.equal > 1 ? 'they exist' : 'it exists'}.`,
      levels.unlabelled > 0 &&
        `${count(levels.unlabelled, 'namespace has', 'namespaces have')} no label anywhere, and the servers’ defaults are not known.`,
      levels.unknown > 0 && `The labels of ${count(levels.unknown, 'namespace')} were not read everywhere.`,
      levels.inOneOnly > 0 &&
        `${count(levels.inOneOnly, 'namespace was', 'namespaces were')} found in only one cluster.`,
    ]
      .filter(present)
      .join(' '),
    json: () => ({
      ...commonJson(fleet, caption, figuresJson),
      totals: Object.fromEntries(totals.map((figure) => [figure.id, figureJson(figure)])),
      people: people.json(),
      drift: sure?.map((drift) => driftJson(fleet, drift)),
      mayDiffer: unsure?.map((drift) => driftJson(fleet, drift)),
      namespaces: levels.json(),
    }),
  };
}
