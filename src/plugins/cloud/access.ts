import type { Cluster } from '../../apiserver/cluster';
import type { Grant } from '../../apiserver/grant';
import { grantsNaming } from '../../apiserver/grantLookups';
import { cached } from '../../model/collections';
import { type Cloud, type CloudAccess, isIamKind } from '../../model/iam';
import { memoize } from '../../model/memoize';
import type { Ref } from '../../model/ref';
import { cloudOf } from './distribution';
import { matcherOf } from './patterns';

/** What was read of the cluster's own cloud. Where nothing tells which that is, every file counts. */
export function cloudAccesses(cluster: Cluster): CloudAccess[] {
  const given = cluster.snapshot.iam?.clouds ?? [];
  return given.filter(({ cloud }) => cloud === (cloudOf(cluster) ?? cloud));
}

export const cloudAccessIn = (cluster: Cluster, cloud: Cloud): CloudAccess | undefined =>
  cloudAccesses(cluster).find((each) => each.cloud === cloud);

/** The cloud whose IAM may give people rights that nothing read shows. */
export function unreadCloud(cluster: Cluster): Cloud | undefined {
  const cloud = cloudOf(cluster);
  return cloud && (cloudAccessIn(cluster, cloud)?.isPartial ?? !cloudAccessIn(cluster, cloud)) ? cloud : undefined;
}

const aliasFinder = memoize(({ aliases }: CloudAccess) => {
  const [matching, known] = [matcherOf(aliases), new Map<string, Ref[]>()];
  return (name: string) =>
    cached(known, name, () =>
      matching(name)
        .map(({ subject }) => subject)
        .filter((subject) => subject.kind !== 'User' || subject.name !== name),
    );
});

/** The other subjects that IAM takes a user for: its role's sessions, its domain, or its name in another letter case. */
export const aliasesOf = (access: CloudAccess, userName: string): Ref[] => aliasFinder(access)(userName);

/** What IAM gives a user under another name. It is listed under the user's own only where the cluster shows that. */
export const grantsUnderAliases = (cluster: Cluster, userName: string): Grant[] =>
  cloudAccesses(cluster)
    .flatMap((access) => aliasesOf(access, userName))
    .flatMap((subject) => (subject.kind === 'User' ? grantsNaming(cluster, subject) : []))
    .filter(({ source }) => source && isIamKind(source.kind));
