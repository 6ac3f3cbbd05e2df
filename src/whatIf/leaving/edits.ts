import type { Cluster } from '../../apiserver/cluster';
import { type Edit, joinEdits } from '../../model/changeSet';
import type { Project } from '../../model/gardenObjects';
import { projectBehind } from '../../model/managedBy';
import type { Base } from '../../model/objects';
import type { Ref } from '../../model/ref';
import { allProjects, isOwnedBy, withoutMembers } from '../../plugins/gardener/projectMembers';
import { allBindings } from '../../plugins/rbac/bindings';
import { withoutSubjects } from '../../plugins/rbac/edits';

export const isMadeFrom = (object: Base | undefined, project: Project): boolean =>
  projectBehind(object?.managedBy) === project.metadata.name;

/** Takes some subjects out of every Project, Group, binding and SCC. A Project comes before the bindings made from it. */
export function editsWithout(cluster: Cluster, subjects: Ref[]): Edit[] {
  if (!subjects.length) return [];
  const projects = allProjects(cluster);
  const owned = projects.filter((project) => isOwnedBy(project, subjects));
  const holders = [...cluster.all('Group'), ...allBindings(cluster), ...cluster.all('SecurityContextConstraints')];
  return joinEdits(
    [
      ...projects.map((project) => withoutMembers(project, subjects)),
      ...holders.map((holder) => {
        // Gardener would put a Project's owner straight back.
        const project = owned.find((each) => isMadeFrom(holder, each));
        return withoutSubjects(holder, project ? subjects.filter((each) => !isOwnedBy(project, [each])) : subjects);
      }),
    ].filter(({ before, after }) => before !== after),
  );
}
