import { listOf, textParam } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import type { Cluster } from '../../apiserver/cluster';
import { namespaceNames } from '../../apiserver/namespaces';
import { principalsOf } from '../../apiserver/principals';
import { workloadsIn } from '../../apiserver/workloads';
import { sortBy } from '../../model/collections';
import { derive } from '../../model/derive';
import { KINDS } from '../../model/kinds';
import type { Kind } from '../../model/objects';
import { fullName, kindLabel, kindNamed, type Ref, ref, refOf, SUBJECT_KINDS } from '../../model/ref';
import { stepwise } from '../../model/steps';
import { accountOfUser, userNameOf } from '../../model/subjects';
import { linkTo } from '../../model/view';
import { allBindings, allRoles } from '../../plugins/rbac/bindings';

const MOST = { shown: 30, ranked: 2000 };

const searchText = (target: Ref) => `${kindLabel(target.kind)} ${fullName(target)}`.toLowerCase();

const indexing = stepwise();

const index = derive((cluster: Cluster) =>
  indexing(cluster, undefined, (steps) => {
    const stored = (...kinds: Kind[]) => kinds.flatMap((kind) => cluster.all(kind).map(refOf));
    const refs = steps.once((): Ref[] => [
      ...namespaceNames(cluster).map((name) => ref('Namespace', name)),
      ...stored('SecurityContextConstraints', 'Seed', 'ManagedSeed', 'Shoot'),
      ...principalsOf(cluster).principals.map(({ subject }) => subject),
      ...[...allRoles(cluster), ...allBindings(cluster)].map(refOf),
      ...namespaceNames(cluster).flatMap((name) => workloadsIn(cluster, name).map((workload) => workload.ref)),
    ]);
    return steps.map(refs, (target) => ({ target, text: searchText(target) }));
  }),
);

/** Kinds as kubectl takes them. */
const SHORT_NAMES = new Map(
  Object.entries({
    sa: 'serviceaccount',
    ns: 'namespace',
    deploy: 'deployment',
    ds: 'daemonset',
    sts: 'statefulset',
    cj: 'cronjob',
    po: 'pod',
    dc: 'deploymentconfig',
    securitycontextconstraints: 'scc',
  }),
);
const KIND_WORDS = [...Object.keys(KINDS), ...SUBJECT_KINDS].map(kindLabel);

/** The kind that a word names, as the index spells it. kubectl prints it with its API group. */
function kindOf(word: string): string | undefined {
  const [bare = ''] = word.split('.');
  return SHORT_NAMES.get(bare) ?? kindNamed(bare, KIND_WORDS)?.toLowerCase();
}

/**
 * A word is a part of a name, an account's user name as audit logs spell it, or KIND/NAMESPACE/NAME as in ids and for
 * kubectl. A namespace can have a kind's name, so each reading counts.
 */
function matcherOf(word: string) {
  const [, first = '', rest = ''] = word.match(/^([^/]+)\/+(.*)$/) ?? [];
  const kind = kindOf(first);
  return ({ target, text }: { target: Ref; text: string }) =>
    text.includes(word) ||
    (kind !== undefined && text.startsWith(`${kind} `) && text.includes(rest, kind.length)) ||
    (target.kind === 'ServiceAccount' && word.includes(':') && userNameOf(target).includes(word));
}

/** Objects whose kind and name hold every word. `kinds` narrows them. */
export const search = defineQuestion({
  params: {
    text: textParam((typed, { standIns }) =>
      typed.replace(/\S+/g, (word) =>
        accountOfUser(word) || standIns.hasHidden(word)
          ? standIns.name(word)
          : word.replace(/[^/]+/g, (part) => (standIns.hasHidden(part) ? standIns.name(part) : part)),
      ),
    ),
    kinds: listOf(',', (kind, { standIns }) => standIns.kind(kind)),
  },
  answer({ cluster }, { text = '', kinds }) {
    const words = text.toLowerCase().match(/[^\s"'`“”]+/g) ?? ([] as string[]);
    const isWanted = ({ kind }: Ref) => !kinds.length || kinds.includes(kind);
    const matchers = words.map(matcherOf);
    const hits: Ref[] = [];
    for (const entry of index(cluster)) {
      if (hits.length === MOST.ranked) break;
      if (matchers.every((matches) => matches(entry)) && isWanted(entry.target)) hits.push(entry.target);
    }
    const closeness = (target: Ref) =>
      words.some((word) => `/${word}`.endsWith(`/${target.name.toLowerCase()}`) || word === userNameOf(target))
        ? 0
        : words.some((word) => target.name.startsWith(word))
          ? 1
          : 2;
    return {
      hits: sortBy(hits, closeness)
        .slice(0, MOST.shown)
        .map((target) => ({ target, link: linkTo(target) })),
    };
  },
});
