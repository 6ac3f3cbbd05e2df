import { after } from './text';

/** What writes an object again and again, and so undoes what others change in it. */
export interface ManagedBy {
  tool: (typeof MANAGING_TOOLS)[number];
  /** Of the release, the Application, the Kustomization or the owner. */
  name?: string;
}

export const MANAGING_TOOLS = [
  'argo',
  'flux',
  'helm',
  'olm',
  'gardener',
  'openshift',
  'addons',
  'operator',
  'directory',
] as const;

/** Gardener makes a Project's bindings from its members, and names it as their owner. */
export const managedByProject = (name: string): ManagedBy => ({ tool: 'operator', name: `Project ${name}` });

export const projectBehind = (manager: ManagedBy | undefined): string | undefined =>
  manager?.tool === 'operator' ? after(manager.name ?? '', 'Project ') : undefined;
