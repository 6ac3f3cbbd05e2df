import { join } from 'shlex';
import { firstOf, present, unique } from '../../model/collections';
import type { Iam } from '../../model/iam';
import type { Ref } from '../../model/ref';
import { outputsOf } from './draft';

// Each names its cluster or project in full, and there is none where the files do not tell which that is.
// A region that is not known is left to fill in, as the default one may have a cluster of the same name.

export function deleteAccessEntry({ records = [] }: Iam, arn: string, region = 'REGION'): string | undefined {
  const entries = outputsOf(records, 'eksEntry').map(({ accessEntry }) => accessEntry);
  const [cluster, another] = unique(entries.map(({ clusterName }) => clusterName).filter(present));
  const words = [`--cluster-name=${cluster}`, `--region=${region}`, `--principal-arn=${arn}`];
  return cluster && !another ? join(['aws', 'eks', 'delete-access-entry', ...words]) : undefined;
}

const GCLOUD_GROUPS: Record<string, string[]> = {
  projects: ['projects'],
  folders: ['resource-manager', 'folders'],
  organizations: ['organizations'],
};

function removeIamBinding({ records = [] }: Iam, source: string, subject: Ref): string | undefined {
  const [, type = '', id = '', role] = source.match(/^(projects|folders|organizations)\/(\w[\w.-]*):(\S+)/) ?? [];
  const member = outputsOf(records, 'gkeAncestor')
    .flatMap(({ policy }) => policy.bindings.flatMap(({ members }) => members))
    .find((each) => each === subject.name || each.replace(/^(user|serviceAccount|group):/, '') === subject.name);
  const group = GCLOUD_GROUPS[type];
  return (
    group &&
    member &&
    join(['gcloud', ...group, 'remove-iam-policy-binding', id, `--member=${member}`, `--role=${role}`, '--all'])
  );
}

const deleteRoleAssignment = ({ records = [] }: Iam, source: string): string | undefined =>
  firstOf(outputsOf(records, 'aksAssignment'), ({ name, scope }) => {
    const id = `${scope.replace(/\/$/, '')}/providers/Microsoft.Authorization/roleAssignments/${name}`;
    return name === source ? join(['az', 'role', 'assignment', 'delete', `--ids=${id}`]) : undefined;
  });

/** The command that takes a subject out of an IAM binding of Google's, or deletes a role assignment of Azure's. */
export const removeAssignment = (iam: Iam, source: Ref, subject: Ref): string | undefined =>
  source.kind === 'IAMBinding' ? removeIamBinding(iam, source.name, subject) : deleteRoleAssignment(iam, source.name);
