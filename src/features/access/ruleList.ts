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
  const distinct = uniqueBy(items, ({ text, sub }) => `${text}\0${sub}`);
  return (distinct.length === 1 && distinct[0]) || { text: '', items: distinct };
}

const SCOPE: Column<ListedRule> = { id: 'scope', title: 'Scope', cell: ({ namespace }) => scopeCell(namespace) };
const FROM: Column<ListedRule> = { id: 'from', title: 'From', cell: sourcesCell };

export const kubectlColumns = (byScope: boolean): Column<ListedRule>[] => [
  ...(byScope ? [SCOPE] : []),
  { id: 'resources', title: 'Resources', cell: spell },
  { id: 'urls', title: 'Non-Resource URLs', cell: ({ nonResourceURL = '' }) => `[${nonResourceURL}]` },
  { id: 'names', title: 'Resource Names', cell: ({ resourceName = '' }) => `[${resourceName}]` },
  { id: 'verbs', title: 'Verbs', cell: ({ verbs }) => `[${verbs.join(' ')}]` },
  FROM,
];

/** The same lines, without two columns that are mostly empty. */
export const PAGE_COLUMNS: Column<ListedRule>[] = [
  SCOPE,
  {
    id: 'resource',
    title: 'Resource or URL',
    cell: (rule) => ({
      text: rule.nonResourceURL ?? spell(rule),
      sub: rule.resourceName === undefined ? undefined : `only ${rule.resourceName || 'requests without a name'}`,
    }),
  },
  { id: 'verbs', title: 'Verbs', cell: ({ verbs }) => verbs.join(', ') },
  FROM,
];
