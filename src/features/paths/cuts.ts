import { captionOf } from '../../answers/context';
import { defineQuestion } from '../../answers/question';
import { Table } from '../../answers/table';
import { describeRef, fullName, type Ref, refKey, refOf } from '../../model/ref';
import { count, formatNumber, listed } from '../../model/text';
import { type Cell, type Link, nameCell, type Params, refCell } from '../../model/view';
import { areTriesSlow } from '../../whatIf/tries';
import { AIM_PARAMS, type Aim, aimOf } from './aim';
import type { CutsJson } from './json';
import { bestCuts, busiestBindings, type Cut } from './search/cuts';
import type { Path } from './search/search';

const SHOWN_FIRST = 3;

type Removal = Pick<Cut, 'binding' | 'cutOff'>;

/**
 * Leaves out a binding that cuts off only some of those whom a better one does, and one that only gives people their
 * direct access: removing the cluster's own administrators is no fix.
 */
function firstOfAll(all: Removal[], paths: readonly Path[]): Removal[] {
  const unintended = new Set<Ref>();
  for (const { subject, steps } of paths)
    if (steps.length || subject.kind === 'ServiceAccount') unintended.add(subject);
  return all
    .filter(({ cutOff }) => {
      const addsAny = cutOff.some((subject) => unintended.has(subject));
      for (const subject of cutOff) unintended.delete(subject);
      return addsAny;
    })
    .slice(0, SHOWN_FIRST);
}

/** A what-if removes bindings, and cannot empty an SCC's own lists. */
const isScc = ({ kind }: Ref) => kind === 'SecurityContextConstraints';

function describeCut({ params }: Aim, { binding, cutOff }: Removal) {
  const target = refOf(binding);
  const key = refKey(target);
  const change: Cell = {
    text: `${isScc(target) ? 'Empty the users and groups of' : 'Remove'} ${describeRef(target)}`,
    mentions: [target],
  };
  const effect: Cell = {
    text: `Cuts off ${count(cutOff.length, 'subject')}: ${listed(cutOff.map(fullName), 2)}.`,
    mentions: cutOff.slice(0, 3),
  };
  const linkOn = (path: '/changes' | '/paths', asked?: Params): Link | undefined =>
    isScc(target) ? undefined : { path, params: { ...asked, without: key } };
  return { key, amount: cutOff.length, change, effect, fix: linkOn('/changes'), preview: linkOn('/paths', params) };
}

export const cuts = defineQuestion({
  params: AIM_PARAMS,
  answer(context, params, steps) {
    const { cluster } = context;
    const aim = aimOf(cluster, params);
    const all = bestCuts(
      cluster,
      steps.once(() => aim.pathsIn(cluster)),
      aim.search,
      steps,
    );
    return {
      caption: captionOf(
        context,
        `Bindings to remove first, so that fewer subjects can ${aim.ability}`,
        [
          'Each count is for removing that binding alone. The bindings on the most paths were tried, except built-in ones.',
        ],
        aim.warnings,
      ),
      first: firstOfAll(all, aim.pathsIn(cluster)).map((cut) => describeCut(aim, cut)),
      table: new Table('Bindings to remove', all, [
        { id: 'binding', title: 'Binding', cell: ({ binding }) => refCell(refOf(binding)) },
        {
          id: 'left-with-no-path',
          title: 'Cuts off',
          cell: ({ cutOff }) => ({
            text: count(cutOff.length, 'subject'),
            items: cutOff.map((subject) => nameCell(subject)),
          }),
          sort: ({ cutOff }) => cutOff.length,
        },
        {
          id: 'shortest-paths-through-it',
          title: 'Shortest paths through it',
          cell: ({ uses }) => formatNumber(uses),
          sort: ({ uses }) => uses,
        },
        {
          id: 'try-it',
          title: 'Try it',
          isForScreen: true,
          cell(cut) {
            const link = describeCut(aim, cut).preview;
            return link ? { text: 'What if it is removed?', link } : '';
          },
        },
      ]),
      json: (): CutsJson => ({ cuts: all.map(({ binding, ...cut }) => ({ binding: refOf(binding), ...cut })) }),
    };
  },
});

/** What `cuts` is about to try, where that takes long. It promises nothing, since the subjects may have other paths. */
export const cutsToTry = defineQuestion({
  params: AIM_PARAMS,
  answer({ cluster }, params, steps) {
    const aim = aimOf(cluster, params);
    const paths = areTriesSlow(cluster) ? steps.once(() => aim.pathsIn(cluster)) : [];
    const atBest = busiestBindings(cluster, paths, steps).map(([binding, cutOff]) => ({ binding, cutOff }));
    return {
      first: firstOfAll(atBest, paths).map((cut) => ({
        ...describeCut(aim, cut),
        effect: { text: `It is on the shortest path of ${count(cut.cutOff.length, 'subject')}.` },
      })),
    };
  },
});
