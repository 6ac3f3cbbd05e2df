import type { Cluster } from '../../apiserver/cluster';
import type { Grant } from '../../apiserver/grant';
import type { ManualStep } from '../../model/changeSet';
import { groupBy, present, unique } from '../../model/collections';
import { isIamKind } from '../../model/iam';
import { describeRef, fullName, ref, refKey, refOf } from '../../model/ref';
import { group } from '../../model/subjects';
import { listed } from '../../model/text';
import { AUTHENTICATED, MASTERS, OAUTH_LOGINS, UNAUTHENTICATED } from '../../model/wellKnown';
import { regionOfContext } from '../../plugins/cloud/iamCommands';
import { deleteAccessEntry, removeAssignment } from '../../plugins/cloud/removalCommands';
import { allProjects, isOwnedBy } from '../../plugins/gardener/projectMembers';
import { loggedUsers } from '../../plugins/logins/authenticators';
import { isMadeFrom } from './edits';
import { type AwsLogin, grantsOfLeaver, type Leaver } from './leaver';

/** Something that only a person can do when someone leaves. */
export interface StepByHand extends Pick<ManualStep, 'text' | 'objects' | 'command'> {
  about:
    | 'login'
    | 'group'
    | 'aws-auth'
    | 'iam'
    | 'project-owner'
    | 'openshift-user'
    | 'unknown-groups'
    | 'certificate'
    | 'tokens'
    | 'secrets';
  title: string;
  /** What it takes away. */
  grants: Grant[];
}

export const asManualStep = ({ text, objects, command }: StepByHand): ManualStep => ({
  text,
  objects,
  command,
  isPending: true,
});

const AWS_AUTH = ref('ConfigMap', 'aws-auth', 'kube-system');

const ofGroups = (held: Grant[], names: string[]) =>
  held.filter(({ subject }) => subject.kind === 'Group' && names.includes(subject.name));

/** The groups that their logins bring, each with how that is known. aws-auth's and the access entries' have steps of their own. */
function loginGroups(cluster: Cluster, { subject, identity }: Leaver): Map<string, string> {
  const { members } = cluster.assumptions;
  const inFile = members?.format === 'csv' ? members.users : [];
  const groupsIn = (logins: { user: string; groups: string[] }[], source: string) =>
    logins
      .flatMap(({ user, groups }) => (subject.kind === 'User' && user === subject.name ? groups : []))
      .filter(
        (name) => identity.groups.includes(name) && ![AUTHENTICATED, UNAUTHENTICATED, OAUTH_LOGINS].includes(name),
      )
      .map((name) => [name, source] as const);
  return new Map([...groupsIn(loggedUsers.logins?.(cluster) ?? [], 'audit log'), ...groupsIn(inFile, 'members file')]);
}

function groupSteps(cluster: Cluster, leaver: Leaver, held: Grant[]): StepByHand[] {
  const who = leaver.subject.name;
  const fromAws = leaver.logins.flatMap(({ groups }) => groups);
  const atLogin = [...loginGroups(cluster, leaver)].filter(([name]) => !fromAws.includes(name));
  const synced = (leaver.subject.kind === 'User' ? leaver.identity.groups : []).filter(
    (name) => cluster.get('Group', name)?.managedBy?.tool === 'directory' && !atLogin.some(([each]) => each === name),
  );
  const step = (name: string, text: string, about: StepByHand['about'] = 'group'): StepByHand => ({
    about,
    title: about === 'group' ? `Take them out of the group ${name}` : `End their membership of ${name}`,
    text,
    objects: [group(name)],
    grants: ofGroups(held, [name]),
  });
  const leave = (name: string) => `Take ${who} out of the group ${name} at the identity provider.`;
  return [
    ...atLogin.map(([name, source]) =>
      name === MASTERS
        ? step(
            name,
            `The ${source} shows ${who} in ${MASTERS}, which skips authorization, so no change to RBAC limits them. That group usually comes from a client certificate. Kubernetes cannot revoke one: it works until it expires, or until you replace the certificate authority that signed it.`,
            'certificate',
          )
        : step(name, `${leave(name)} The ${source} shows them in it, and no command in the cluster can change that.`),
    ),
    ...synced.map((name) => step(name, `${leave(name)} The Group is synced from there, so they would be put back.`)),
  ].filter(({ grants }) => grants.length);
}

function awsStep(cluster: Cluster, { subject, sharedName }: Leaver, held: Grant[], login: AwsLogin): StepByHand {
  const { by, arn, groups, isRole } = login;
  const { iam, source } = cluster.snapshot;
  const entry = by === 'aws-auth' ? AWS_AUTH : ref('AccessEntry', arn);
  const isFromEntry = (grant: Grant) => grant.source?.kind === entry.kind && grant.source.metadata.name === arn;
  const isByName = ({ subject: named }: Grant) => named.kind === 'User' && named.name === sharedName;
  // Where several principals share a user name, each has a group of its own that nobody else knows of.
  const named = groups.filter((name) => name !== arn);
  const common = {
    about: by === 'aws-auth' ? by : ('iam' as const),
    objects: [entry, ...named.map(group)],
    grants: unique([...held.filter((each) => isFromEntry(each) || isByName(each)), ...ofGroups(held, groups)]),
  };
  const gives = named.length ? ` It gives the ${named.length > 1 ? 'groups' : 'group'} ${listed(named, 9)}.` : '';
  const where = by === 'aws-auth' ? 'its entry in aws-auth' : 'its access entry';
  if (isRole)
    return {
      ...common,
      title: 'Stop them from assuming an IAM role',
      text: `In AWS, stop ${subject.name} from assuming the role ${arn}, and revoke their sessions of it.${gives} Keep ${where}, unless nobody else uses the role.`,
    };
  const isSure = !sharedName || subject.name === arn;
  const remove =
    by === 'aws-auth'
      ? `the entry for ${arn} from mapUsers in ${describeRef(AWS_AUTH)}`
      : `the access entry for ${arn}`;
  return {
    ...common,
    title: by === 'aws-auth' ? 'Remove their entry from aws-auth' : 'Delete their EKS access entry',
    text: `${isSure ? 'Remove' : 'If that IAM user is theirs, remove'} ${remove}.${gives}`,
    command:
      by === 'accessEntry' && iam && isSure ? deleteAccessEntry(iam, arn, regionOfContext(source.name)) : undefined,
  };
}

function iamSteps(cluster: Cluster, { subject, logins }: Leaver, held: Grant[]): StepByHand[] {
  const { iam } = cluster.snapshot;
  const own = held.filter((each) => each.subject.kind === subject.kind);
  const assigned = own.filter(
    ({ source }) => source && isIamKind(source.kind) && !logins.some(({ arn }) => arn === source.metadata.name),
  );
  const steps = Array.from(groupBy(assigned, ({ source }) => source && refKey(refOf(source))).values(), (grants) => {
    const [source, roles] = [
      refOf(grants[0]?.source as NonNullable<Grant['source']>),
      unique(grants.map(({ roleRef }) => roleRef?.name).filter(present)),
    ];
    // The others that an assignment is listed under are other spellings, which the provider's files do not have.
    const named = (iam?.clouds ?? [])
      .flatMap(({ assignments }) => assignments)
      .filter(
        (each) => each.source === source.name && grants.some((grant) => grant.subject.name === each.subject.name),
      );
    const commands = iam ? named.map((each) => removeAssignment(iam, source, each.subject)).filter(present) : [];
    const gives = source.kind === 'IAMBinding' ? '' : ` It gives ${listed(roles)}.`;
    return {
      about: 'iam' as const,
      title: `Take ${listed(roles)} away in the cloud’s IAM`,
      text: `Remove ${fullName(subject)} from ${describeRef(source)} in the cloud’s IAM.${gives} That may end their access to other clusters too.`,
      objects: [source],
      command: unique(commands).join('\n') || undefined,
      grants,
    };
  });
  // Only the log shows these.
  const logged = own.filter(({ source, unread }) => !source && unread);
  const unexplained: StepByHand = {
    about: 'iam',
    title: 'Find their role in the cloud’s IAM',
    text: `The audit log shows that ${logged[0]?.by.title} allowed requests of ${fullName(subject)} that the IAM files do not explain. Find the role that did, and take it away.`,
    objects: [subject],
    grants: logged,
  };
  return logged.length ? [...steps, unexplained] : steps;
}

const ownerSteps = (cluster: Cluster, { subject, ownNames }: Leaver, held: Grant[]): StepByHand[] =>
  allProjects(cluster)
    .filter((project) => isOwnedBy(project, ownNames))
    .map((project) => ({
      about: 'project-owner',
      title: `Choose a new owner for Project ${project.metadata.name}`,
      text: `${fullName(subject)} owns Project ${project.metadata.name}, and Gardener keeps its owner among the members and in its bindings. Set spec.owner to someone else, then remove them from spec.members.`,
      objects: [refOf(project)],
      grants: held.filter((grant) => grant.subject.kind === subject.kind && isMadeFrom(grant.source, project)),
    }));

/** What is known to give a leaver access, and that no edit in the cluster takes away. */
export function stepsOutside(cluster: Cluster, leaver: Leaver): StepByHand[] {
  const held = grantsOfLeaver(cluster, leaver);
  return [
    ...groupSteps(cluster, leaver, held),
    ...leaver.logins.map((login) => awsStep(cluster, leaver, held, login)),
    ...iamSteps(cluster, leaver, held),
    ...ownerSteps(cluster, leaver, held),
  ];
}
