import { defineQuestion } from '../../answers/question';
import type { Cluster } from '../../apiserver/cluster';
import { COMMON_SUBRESOURCES, COMMON_VERBS, SPECIAL_VERBS } from '../../apiserver/knownResources';
import { describeTarget } from '../../apiserver/match';
import { namespaceNames } from '../../apiserver/namespaces';
import { principalsOf } from '../../apiserver/principals';
import { apiResources } from '../../apiserver/resources';
import { sortBy, unique } from '../../model/collections';
import { fullName } from '../../model/ref';
import type { Params } from '../../model/view';
import { allRoles } from '../../plugins/rbac/bindings';
import { isBuiltInSubject } from '../../plugins/rbac/builtIn';
import { namedInRules } from '../../plugins/rbac/resolveResource';
import { verbsInRules } from './nearMisses';
import { ANONYMOUS_PRESET } from './request';

const MOST = 1000;

/** The ready-made questions, some with a namespace and an account of this cluster, to show what a line can hold. */
function examplesIn(cluster: Cluster): { examples: Params[]; exampleNamespace: string | undefined } {
  const accounts = principalsOf(cluster)
    .principals.map(({ subject }) => subject)
    .filter((each) => each.namespace && each.name !== 'default' && !isBuiltInSubject(cluster, each));
  const [account] = sortBy(accounts, (each) => fullName(each).length);
  const namespace = account?.namespace;
  const examples = [
    { preset: 'secrets' },
    { preset: 'exec', namespace },
    ...['pods', 'tokens', 'impersonate', 'rbac', ANONYMOUS_PRESET].map((preset) => ({ preset })),
    { as: account && fullName(account), verb: 'delete', resource: 'pods', namespace },
  ];
  return { examples, exampleNamespace: namespace };
}

/** What to offer while a question is typed: from discovery, and from the rules themselves. */
export const completions = defineQuestion({
  params: {},
  answer({ cluster }) {
    const rules = allRoles(cluster).flatMap((role) => role.rules ?? []);
    const named = [...namedInRules(cluster)].filter(([spelled]) => !spelled.includes('*'));
    const served = apiResources(cluster);
    const inRules = named.flatMap(([spelled, groups]) =>
      groups
        .filter((group) => group !== '*')
        .map((group) => describeTarget({ group, resource: spelled.split('/')[0] })),
    );
    const offer = (words: string[]) => unique(words).slice(0, MOST);
    return {
      ...examplesIn(cluster),
      verbs: offer([...COMMON_VERBS, ...SPECIAL_VERBS, ...verbsInRules(cluster)]),
      resources: offer([
        ...served.map(({ group, plural }) => describeTarget({ group, resource: plural })),
        ...served.flatMap(({ shortNames = [] }) => shortNames),
        ...inRules.sort(),
        ...rules.flatMap(({ nonResourceURLs = [] }) => nonResourceURLs),
      ]),
      withSubresources: offer([
        ...served.flatMap(({ group, plural, subresources = [] }) =>
          subresources.map((subresource) => describeTarget({ group, resource: plural, subresource })),
        ),
        ...named.map(([spelled]) => spelled).filter((spelled) => spelled.includes('/')),
      ]),
      subresources: offer([
        ...COMMON_SUBRESOURCES,
        ...served.flatMap(({ subresources = [] }) => subresources),
        ...named.flatMap(([spelled]) => spelled.split('/')[1] ?? []),
      ]),
      namespaces: offer(namespaceNames(cluster)),
    };
  },
});
