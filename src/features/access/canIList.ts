import { iamJson, iamNotes, iamWarnings } from '../../answers/cloud';
import { captionOf } from '../../answers/context';
import { describeUnread, holdingJson } from '../../answers/grants';
import { flagParam, nameParam } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { type Grant, grantKey } from '../../apiserver/grant';
import { grantsAnywhere, grantsByReference, grantsOf } from '../../apiserver/grantLookups';
import { credentialsOf, impersonated, isPerson } from '../../apiserver/identity';
import { namespaceNames } from '../../apiserver/namespaces';
import { principalsOf } from '../../apiserver/principals';
import { applyingIn } from '../../apiserver/subjectIndex';
import { present } from '../../model/collections';
import { InputError } from '../../model/errors';
import { consultApart, noteGaps } from '../../model/gaps';
import { fullName, ref } from '../../model/ref';
import { likelyWord } from '../../model/similar';
import { canonical, user } from '../../model/subjects';
import { listed } from '../../model/text';
import type { Warning } from '../../model/view';
import { grantsUnderAliases } from '../../plugins/cloud/access';
import { CALLER_PARAMS, isKnownGroup, likelyGroup, likelyUsers, splitGroups } from './caller';
import type { CanIListJson } from './json';
import { suggesting } from './nearMisses';
import { kubectlColumns, listRules } from './ruleList';

function nameWarnings(cluster: Cluster, as: string, groups: string[], namespace: string | undefined): Warning[] {
  const likely = likelyUsers(cluster, as);
  const credentials = groups.length ? [] : credentialsOf(cluster, as).map(({ name }) => name);
  const nearNamespace = namespace && likelyWord(namespace, namespaceNames(cluster));
  return [
    likely &&
      !groups.length &&
      suggesting(
        isKnownGroup(cluster, as)
          ? `“${as}” was taken as a user, but it is a group.`
          : `No binding names the user “${as}”.`,
        'as',
        likely,
      ),
    credentials.length > 0 &&
      suggesting('Several IAM principals log in under this name, and each has further groups.', 'as', credentials),
    ...groups.map(
      (name) =>
        !isKnownGroup(cluster, name) &&
        suggesting(`No binding names the group “${name}”.`, 'groups', [likelyGroup(cluster, name)].filter(present)),
    ),
    namespace &&
      cluster.lacks(ref('Namespace', namespace)) &&
      suggesting(`There is no namespace “${namespace}”.`, 'namespace', [nearNamespace].filter(present)),
  ].filter(present);
}

/** All that one user may do in a namespace, as `kubectl auth can-i --list` prints it, and what gives each right. */
export const canIList = defineQuestion({
  params: { as: CALLER_PARAMS.as, groups: CALLER_PARAMS.groups, namespace: nameParam, everywhere: flagParam },
  answer(context, { as, namespace, everywhere, ...params }) {
    if (!as) throw new InputError('Say whose rights to list.');
    const { cluster } = context;
    const groups = splitGroups(cluster, params.groups ?? '');
    const [identity, subject] = [impersonated(cluster, as, groups), canonical(user(as))];
    const bound = everywhere ? grantsAnywhere(cluster, identity) : grantsOf(cluster, identity, namespace);
    const isListed = (grant: Grant) =>
      bound.some((each) => each.namespace === grant.namespace && grantKey(each) === grantKey({ ...grant, subject }));
    const further = [
      ...grantsUnderAliases(cluster, as).filter((each) => !isListed(each)),
      // A node or a gardenlet is one only with its own group.
      ...(impersonated(cluster, as, []).groups.every((each) => identity.groups.includes(each))
        ? grantsByReference(cluster, subject)
        : []),
    ];
    const grants = [...bound, ...(everywhere ? further : applyingIn(further, namespace))];
    const rules = listRules(cluster, grants, everywhere);
    const unread = grants.filter((each) => each.unread);
    const doubts = consultApart(() => nameWarnings(cluster, as, groups, namespace)).value;
    // That a name is unknown holds only as far as all that names anyone was read.
    if (doubts.length) noteGaps(consultApart(() => [principalsOf(cluster), namespaceNames(cluster)]).gaps);
    const where = everywhere ? 'anywhere' : namespace ? `in ${namespace}` : 'cluster-wide';
    return {
      caption: captionOf(
        context,
        `What ${subject.namespace ? `service account ${fullName(subject)}` : as} can do ${where}`,
        [
          `With the groups ${listed(identity.groups, 9)}.`,
          !everywhere && !namespace && 'What it can do only in some namespaces is left out.',
          isPerson(subject) &&
            'Groups from an identity provider are not visible in the cluster. Add the user’s groups to the question to count them.',
          ...(isPerson(subject) ? iamNotes(cluster) : []),
        ],
        [
          ...doubts,
          ...unread.map((grant) => ({ text: `The list may be incomplete. ${describeUnread(grant)}` })),
          ...(isPerson(subject) ? iamWarnings(cluster) : []),
        ],
      ),
      table: new Table('Rules', rules, kubectlColumns(everywhere)),
      json: (): CanIListJson => ({
        identity,
        namespace: namespace ?? null,
        rules: rules.map(({ sources, ...rule }) => ({
          ...rule,
          sources: sources.map(({ grant, verbs, isIdle }) => ({
            ...holdingJson(grant),
            verbs,
            ...(isIdle && { noEffect: true }),
          })),
        })),
        unknown: unread.map(holdingJson),
        ...iamJson(cluster),
      }),
    };
  },
});
