import { describeGiver } from '../../answers/grants';
import { scopeCell } from '../../answers/risk';
import type { Column } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { describeRole, type Grant, sourceRefs } from '../../apiserver/grant';
import { canBeNamespaced } from '../../apiserver/resources';
import { groupBy, present, sortBy, unique, uniqueBy } from '../../model/collections';
import type { Rule } from '../../model/objects';
import { describeRef } from '../../model/ref';
import { type Cell, linkTo } from '../../model/view';

/** What one line of `kubectl auth can-i --list` is about. */
interface Target {
  apiGroup?: string;
  resource?: string;
  resourceName?: string;
  nonResourceURL?: string;
}

export interface ListedRule extends Target {
  /** None is cluster-wide, or the one namespace that was asked about. */
  namespace?: string;
  verbs: string[];
  sources: { grant: Grant; verbs: string[]; isIdle: boolean }[];
}

const targetsOf = ({ apiGroups = [], resources = [], resourceNames, nonResourceURLs = [] }: Rule): Target[] => [
  ...apiGroups.flatMap((apiGroup) =>
    resources.flatMap((resource) =>
      (resourceNames?.length ? resourceNames : [undefined]).map((resourceName) => ({
        apiGroup,
        resource,
        resourceName,
      })),
    ),
  ),
  ...nonResourceURLs.map((nonResourceURL) => ({ nonResourceURL })),
];

/** As kubectl spells it: deployments.apps/scale. */
const spell = ({ apiGroup, resource = '' }: Target) =>
  apiGroup ? resource.replace(/^[^/]*/, (word) => `${word}.${apiGroup}`) : resource;

/** kubectl lists URLs and cluster-scoped resources from a RoleBinding too, though no request gets them that way. */
function isIdle(
  cluster: Cluster,
  grant: Grant,
  { apiGroup, resource = '', nonResourceURL }: Target,
  verb: string,
): boolean {
  const [word, subresource] = resource.split('/');
  const request =
    nonResourceURL === undefined ? { group: apiGroup, resource: word, subresource } : { path: nonResourceURL };
  return Boolean(grant.namespace) && !canBeNamespaced(cluster, { verb, ...request });
}

/** One line for each resource, name and URL, with every grant behind it. `byScope` keeps namespaces apart. */
export function listRules(cluster: Cluster, grants: Grant[], byScope: boolean): ListedRule[] {
  const given = grants.flatMap((grant) =>
    grant.rules.flatMap((rule) =>
      targetsOf(rule).map((target) => ({
        grant,
        target: { ...target, namespace: byScope ? grant.namespace : undefined },
        verbs: rule.verbs ?? [],
      })),
    ),
  );
  const lines = groupBy(
    given.filter(({ verbs }) => verbs.length),
    ({ target }) =>
      JSON.stringify([
        target.namespace ?? '',
        target.nonResourceURL ?? '',
        spell(target),
        target.apiGroup,
        target.resourceName,
      ]),
  );
  return sortBy(lines, ([key]) => key).map(([, same]) => {
    const target = same[0]?.target ?? {};
    const verbsOf = (some: typeof same) => unique(some.flatMap(({ verbs }) => verbs));
    const sources = Array.from(
      groupBy(same, ({ grant }) => grant),
      ([grant, own]) => ({
        grant,
        verbs: verbsOf(own),
        isIdle: verbsOf(own).every((verb) => isIdle(cluster, grant, target, verb)),
      }),
    );
    return { ...target, verbs: verbsOf(same), sources };
  });
}

function sourcesCell({ sources, verbs: all }: ListedRule): Cell {
  const items = sources.map(({ grant, verbs, isIdle: hasNoEffect }): Cell => {
    const remarks = [
      grant.roleRef && describeRole(grant),
      grant.subject.kind === 'Group' && `through ${describeRef(grant.subject)}`,
      verbs.length < all.length && `only ${verbs.join(' ')}`,
      grant.isAtAdmission && 'only at admission',
      hasNoEffect && 'no effect in a RoleBinding',
    ].filter(present);
    const [source] = sourceRefs([grant]);
    return { text: describeGiver(grant), sub: remarks.join(', ') || undefined, link: source && linkTo(source) };
  });
  return { text: '', items: uniqueBy(items, ({ text, sub }) => `${text}\0${sub}`) };
}

/** `bracketed` prints lists as kubectl does. */
export function ruleColumns(byScope: boolean, bracketed: boolean): Column<ListedRule>[] {
  const list = (words: (string | undefined)[]) => {
    const given = words.filter((word) => word !== undefined);
    return bracketed ? `[${given.join(' ')}]` : given.join(', ');
  };
  return [
    ...(byScope ? [{ id: 'scope', title: 'Scope', cell: ({ namespace }: ListedRule) => scopeCell(namespace) }] : []),
    { id: 'resources', title: 'Resources', cell: spell },
    { id: 'urls', title: 'Non-Resource URLs', cell: ({ nonResourceURL }) => list([nonResourceURL]) },
    { id: 'names', title: 'Resource Names', cell: ({ resourceName }) => list([resourceName]) },
    { id: 'verbs', title: 'Verbs', cell: ({ verbs }) => list(verbs) },
    { id: 'from', title: 'From', cell: sourcesCell },
  ];
}
