import type { Cluster } from '../../apiserver/cluster';
import type { Grant } from '../../apiserver/grant';
import { grantsAnywhere, grantsNaming } from '../../apiserver/grantLookups';
import { identityOf } from '../../apiserver/identity';
import type { Identity } from '../../apiserver/plugins';
import { unique } from '../../model/collections';
import { PLACEHOLDER } from '../../model/iam';
import type { Member } from '../../model/members';
import type { Ref } from '../../model/ref';
import { canonical, user } from '../../model/subjects';
import { aliasesOf, cloudAccesses, grantsUnderAliases } from '../../plugins/cloud/access';
import { globOf } from '../../plugins/cloud/arns';
import { fitsGlob } from '../../plugins/cloud/patterns';

/** An IAM principal that EKS lets in. */
export interface AwsLogin {
  by: 'aws-auth' | 'accessEntry';
  arn: string;
  user: string;
  groups: string[];
  /** Whoever can assume it logs in alike. */
  isRole: boolean;
}

/** A subject whose access is to end, with every name that it goes by. */
export interface Leaver {
  subject: Ref;
  identity: Identity;
  /** The names that are its alone, and so can be taken out of any object. */
  ownNames: Ref[];
  /** A user name that others log in under too. */
  sharedName?: string;
  logins: AwsLogin[];
}

function awsLogins(cluster: Cluster): AwsLogin[] {
  const { members } = cluster.assumptions;
  const mapped = members?.format === 'aws-auth' ? members.users : [];
  const entries = cloudAccesses(cluster).flatMap(({ logins }) => logins);
  const loginsOf = (by: AwsLogin['by'], { credential, credentials, user: name, groups, roles = [] }: Member) =>
    (credentials ?? [credential ?? []].flat()).map((arn) => ({
      by,
      arn,
      user: name,
      groups,
      isRole: roles.includes(arn),
    }));
  return [
    ...mapped.flatMap((each) => loginsOf('aws-auth', each)),
    ...entries.flatMap((each) => loginsOf('accessEntry', each)),
  ];
}

/** `realName` sees through stand-ins, which fit no pattern. */
export function leaverOf(cluster: Cluster, named: Ref, realName = (name: string) => name): Leaver {
  const given = canonical(named);
  if (given.kind !== 'User')
    return { subject: given, identity: identityOf(cluster, given), ownNames: [given], logins: [] };
  const all = awsLogins(cluster);
  // A name that is nothing but placeholders would fit every user.
  const isSessionOf = (pattern: string) =>
    PLACEHOLDER.test(pattern) && /[^*]/.test(globOf(pattern)) && fitsGlob(globOf(pattern), realName(given.name));
  const isArn = (arn: string) => realName(arn).toLowerCase() === realName(given.name).toLowerCase();
  const logins = all.filter((each) => isArn(each.arn) || each.user === given.name || isSessionOf(realName(each.user)));
  const byArn = logins.find(({ arn }) => isArn(arn));
  const name = byArn?.user ?? given.name;
  const namesakes = unique(all.filter((each) => each.user === name).map(({ arn }) => arn));
  const isShared = namesakes.length > 1 || logins.some((each) => each.isRole && each.user === name);
  const subject = byArn && namesakes.length > 1 ? user(byArn.arn) : user(name);
  // On GKE and AKS, IAM knows a person in any letter case, and by an object id too.
  const aliases = cloudAccesses(cluster).flatMap((access) => (access.cloud === 'EKS' ? [] : aliasesOf(access, name)));
  const { groups } = identityOf(cluster, subject);
  return {
    subject,
    identity: { user: name, groups: unique([...groups, ...logins.flatMap((each) => each.groups)]) },
    ownNames: isShared
      ? []
      : unique([name, ...aliases.flatMap((each) => (each.kind === 'User' ? each.name : []))]).map(user),
    sharedName: isShared ? name : undefined,
    logins,
  };
}

/** All that a leaver holds, under any of its names or through a group. */
export function grantsOfLeaver(cluster: Cluster, { subject, identity, ownNames }: Leaver): Grant[] {
  if (subject.kind !== 'User') return grantsNaming(cluster, subject);
  return unique([
    ...grantsAnywhere(cluster, identity),
    ...ownNames.flatMap((each) => grantsNaming(cluster, each)),
    ...grantsUnderAliases(cluster, identity.user ?? ''),
  ]);
}
