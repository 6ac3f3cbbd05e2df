import type { Candidates } from '../hiding/hideIam';
import { present, unique } from '../model/collections';
import { InputError } from '../model/errors';
import type { Iam } from '../model/iam';
import { memoizeEach } from '../model/memoize';
import { isBinding } from '../model/objects';
import { auditOf, type Notice, type Snapshot, snapshotsOf, type Workspace } from '../model/snapshot';
import { underAccessEntries } from '../plugins/cloud/awsAuth';

const having = memoizeEach((snapshot: Snapshot, iam: Iam): Snapshot => ({ ...snapshot, iam }));

const NOT_TRIED: Notice = {
  type: 'skipped',
  message: 'A what-if cannot try IAM files. To compare them, open the earlier ones with the earlier snapshot.',
};

export function checkIamFits({ source }: Snapshot): void {
  if (source.hiddenWith)
    throw new InputError('This snapshot’s names are hidden, so IAM files cannot be added. Save it again with them.');
}

/** Puts the user's IAM files, which include those among the cluster's, into the snapshots.
 * Unless both sides of a comparison have their own, IAM is no change. */
export function withIam({ iam: own, ...workspace }: Workspace): Workspace {
  const { current, baseline, members } = workspace;
  if (own) checkIamFits(current);
  const iam = own ?? current.iam;
  const whatIf = workspace.whatIf?.map((step) => {
    const { manifests } = step;
    return manifests?.iam
      ? { ...step, manifests: { ...manifests, iam: undefined, notices: [...manifests.notices, NOT_TRIED] } }
      : step;
  });
  if (!iam) return { ...workspace, whatIf, baseline: baseline?.iam ? { ...baseline, iam } : baseline };
  return {
    ...workspace,
    current: own ? having(current, iam) : current,
    baseline: baseline && (baseline.iam ? baseline : having(baseline, iam)),
    whatIf,
    members: members && underAccessEntries(members, iam),
  };
}

export function candidatesIn(workspace: Workspace): Candidates {
  const objects = snapshotsOf(workspace).flatMap((each) => each.objects);
  const callers = auditOf(workspace)?.callers ?? [];
  return {
    users: unique([
      ...objects.flatMap((each) => (isBinding(each) && each.subjects) || []).map(({ name }) => name),
      ...[...(workspace.members?.users ?? []), ...callers].map(({ user }) => user),
    ]),
    namespaces: unique([
      ...objects.map(({ kind, metadata }) => (kind === 'Namespace' ? metadata.name : metadata.namespace)),
      ...callers.flatMap(({ requests }) => requests.map(({ namespace }) => namespace)),
    ]).filter(present),
  };
}
