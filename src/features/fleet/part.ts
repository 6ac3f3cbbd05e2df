import { captionOf, type QueryContext } from '../../answers/context';
import { hasListedMembers, identityOf, listedGroups, listedUsers } from '../../apiserver/identity';
import { unique } from '../../model/collections';
import type { Gap } from '../../model/gaps';
import type { Cloud } from '../../model/iam';
import { user } from '../../model/subjects';
import type { Caption } from '../../model/view';
import { unreadCloud } from '../../plugins/cloud/access';

/** One cluster's share of an answer about several. It is plain data, as each cluster has a worker of its own. */
export interface Part {
  caption: Caption;
  gaps: Gap[];
  hiddenWith?: string;
  unreadCloud?: Cloud;
}

export const partOf = (context: QueryContext, caption = captionOf(context, '')) => ({
  caption: { ...caption, gaps: [] },
  hiddenWith: context.cluster.snapshot.source.hiddenWith,
  unreadCloud: unreadCloud(context.cluster),
});

/** Whether some of its bindings were refused or left out, so that finding nothing there tells nothing. */
export const lacksBindings = ({ gaps }: Part): boolean =>
  gaps.some(
    ({ kind, state, cause }) =>
      (kind === 'ClusterRoleBinding' || kind === 'RoleBinding') &&
      (state === 'failed' || state === 'partial' || (state === 'missing' && cause === 'lost')),
  );

/** What a cluster knows of who is in which group. */
export interface Directory {
  groupsOf: Map<string, string[]>;
  /** The groups whose members some source lists. */
  listed: string[];
  /** The groups of any user who logs in. */
  everyone: string[];
}

export function directoryOf({ cluster }: QueryContext): Directory {
  const groupsOf = new Map(listedUsers(cluster).map((each) => [each.name, listedGroups(cluster, each)]));
  return {
    groupsOf,
    listed: unique([...groupsOf.values()].flat()).filter((name) => hasListedMembers(cluster, name)),
    everyone: identityOf(cluster, user('')).groups,
  };
}
