import type { Cluster } from '../../apiserver/cluster';
import type { Edit } from '../../model/changeSet';
import type { Project, ProjectMember } from '../../model/gardenObjects';
import { isSameRef, type Ref, ref } from '../../model/ref';
import { canonical } from '../../model/subjects';

export const allProjects = (cluster: Cluster): Project[] => (cluster.serves('Project') ? cluster.all('Project') : []);

export const subjectOfMember = ({ kind = 'User', name = '', namespace }: ProjectMember): Ref =>
  canonical(ref(kind, name, kind === 'ServiceAccount' ? namespace : undefined));

export const isAmong = (member: ProjectMember | undefined, subjects: Ref[]): boolean =>
  member !== undefined && subjects.some((each) => isSameRef(canonical(each), subjectOfMember(member)));

/** Gardener keeps the owner among the members, and a Project that has one cannot be left without. */
export const isOwnedBy = ({ spec }: Project, subjects: Ref[]): boolean => isAmong(spec?.owner, subjects);

export function withoutMembers(project: Project, subjects: Ref[]): Edit {
  const { spec } = project;
  const members = spec?.members?.filter(
    (each) => !isAmong(each, subjects) || isAmong(spec.owner, [subjectOfMember(each)]),
  );
  return { before: project, after: members ? { ...project, spec: { ...spec, members } } : project };
}
