import { allAdvice } from '../../advice/namespaceAdvice';
import { captionOf } from '../../answers/context';
import { defineQuestion } from '../../answers/question';
import { ALL_KINDS } from '../../model/kinds';
import { podSecurityNotes } from '../podSecurity/cells';
import { chooseNamespaces, namespacesHeadline } from '../podSecurity/namespaceChoice';
import type { Figure } from './figure';
import { regionsOf } from './regions';

export const overview = defineQuestion({
  params: {},
  answer(context) {
    const { cluster } = context;
    const all = allAdvice(cluster);
    const lacking: Figure = {
      id: 'lacking',
      amount: chooseNamespaces(all, { lacking: true }).length,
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
