import type { NamespaceAdvice } from '../../advice/namespaceAdvice';
import { steadyAdvice } from '../../advice/steadyAdvice';
import { captionOf } from '../../answers/context';
import { defineQuestion } from '../../answers/question';
import { ALL_KINDS } from '../../model/kinds';
import { memoize } from '../../model/memoize';
import { podSecurityNotes } from '../podSecurity/cells';
import { chooseNamespaces, namespacesHeadline } from '../podSecurity/namespaceChoice';
import type { Figure } from './figure';
import { regionsOf } from './regions';

const dueAmong = memoize((all: NamespaceAdvice[]) => chooseNamespaces(all, { lacking: true }).length);

export const overview = defineQuestion({
  params: {},
  answer(context) {
    const { cluster } = context;
    const all = steadyAdvice(cluster);
    const lacking: Figure = {
      id: 'lacking',
      amount: dueAmong(all),
      label: 'need a label change',
      tone: 'info',
      link: { path: '/plan' },
    };
    // The overview also tells of all that was not read.
    for (const kind of ALL_KINDS) if (cluster.needs(kind)) cluster.coverage.check(kind);
    return {
      caption: captionOf(context, namespacesHeadline(cluster, all), podSecurityNotes(cluster)),
      regions: regionsOf(all),
      lacking,
    };
  },
});
