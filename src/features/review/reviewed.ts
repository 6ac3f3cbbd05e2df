import type { QueryContext } from '../../answers/context';
import { consult, mayHoldMore } from '../../model/gaps';
import { memoizeEach } from '../../model/memoize';
import { stepwise } from '../../model/steps';
import { unreadCloud } from '../../plugins/cloud/access';
import { type Person, reviewOf } from './holdings/review';
import { type Peers, peersAmong } from './peers';
import { type Scope, type ScopeParams, scopeOf } from './scope';

export interface Reviewed {
  context: QueryContext;
  scope: Scope;
  people: Person[];
  /** The same people, as rows. */
  peers: Peers[];
  /** What was not read may give more. */
  isPartial: boolean;
}

const reviewing = stepwise();

const byScope = memoizeEach((context: QueryContext, key: string): Reviewed => {
  const { value, gaps } = consult(() =>
    reviewing(context, key, (steps) => {
      const scope = steps.once(() => scopeOf(context, JSON.parse(key)));
      const people = scope.isVoid
        ? []
        : steps.once((inner) => reviewOf(context.cluster, scope, inner, scope.comparison));
      return { scope, people, peers: peersAmong(context.cluster, people) };
    }),
  );
  return {
    context,
    ...value,
    isPartial: Boolean(unreadCloud(context.cluster)) || mayHoldMore(gaps.filter(({ isOfBaseline }) => !isOfBaseline)),
  };
});

/** The table, its cells and its files share one search for paths. */
export const reviewedIn = (context: QueryContext, { selector, namespaces, permission }: ScopeParams): Reviewed =>
  byScope(context, JSON.stringify({ selector, namespaces, permission }));
