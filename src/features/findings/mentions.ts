import type { Cluster } from '../../apiserver/cluster';
import { uniqueBy } from '../../model/collections';
import { consultApart } from '../../model/gaps';
import { isWorkloadKind } from '../../model/kinds';
import { isSubject, parseTypedRef, type Ref, refKey } from '../../model/ref';

const WITHOUT_PAGE = ['ValidatingWebhookConfiguration', 'ManagedSeed'];

export const hasPage = ({ kind }: Ref): boolean => !WITHOUT_PAGE.includes(kind);

const NAMED = /\b((?:Cluster)?Role(?:Binding)?|ServiceAccount|SCC) (\S*[^\s.,:;)])/g;

/** The roles, bindings, accounts and SCCs that a text names by kind, as `describeRef` writes them. */
const namedIn = (text: string): Ref[] =>
  [...text.matchAll(NAMED)].flatMap(([, label = '', name]) => {
    const kind = label === 'SCC' ? 'SecurityContextConstraints' : label;
    return parseTypedRef(`${kind}/${name}`, [kind]) ?? [];
  });

/** What the words about a finding link to. A role often has its binding's name, so each needs a mention of its own. */
export const mentionsIn = (cluster: Cluster, text: string, objects: Ref[]): Ref[] =>
  uniqueBy(
    consultApart(() => [
      ...objects.filter(
        (each) => hasPage(each) && (isWorkloadKind(each.kind) || isSubject(each) || cluster.find(each)),
      ),
      ...namedIn(text).filter((each) => cluster.find(each)),
    ]).value,
    refKey,
  );
