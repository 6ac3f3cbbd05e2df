import { count } from './text';

/** Sorts of objects from which a controller makes further objects, which the files do not hold. */
export const INSTALLERS = ['operator', 'chart', 'application', 'pods'] as const;
export type Installer = (typeof INSTALLERS)[number];

const NOUNS: Record<Installer, string> = {
  operator: 'operator',
  chart: 'Helm release',
  application: 'GitOps application',
  pods: 'custom resource',
};

/** "3 operators" */
export const countInstallers = (installer: Installer, amount: number, adjective = ''): string =>
  count(amount, `${adjective} ${NOUNS[installer]}`.trim());

/** "3 operators install objects that are not in these files" */
export function describeInstallers(installer: Installer, amount: number, adjective?: string): string {
  const does = installer === 'pods' ? 'may start pods' : `${amount === 1 ? 'installs' : 'install'} objects`;
  return `${countInstallers(installer, amount, adjective)} ${does} that are not in these files`;
}

/** What to add to the files so that it can be checked. */
export const INSTALLER_REMEDIES: Record<Installer, string> = {
  operator:
    'A Subscription does not say which permissions its operator gets. Check the operator’s ClusterServiceVersion, or read a cluster where it is installed.',
  chart: 'Render the chart with helm template and check its output, or read the cluster after it is installed.',
  application: 'Render the source that it points to and check that, or read the cluster after it has synced.',
  pods: 'Read the cluster once the pods are running.',
};
