import { isNamespaceName } from '../../model/exportCommands';
import { valueAt } from '../../model/fields';
import type { Installer } from '../../model/installers';

type Raw = Record<string, unknown>;

export interface Installation {
  installer: Installer;
  /** None where its objects may go anywhere. */
  namespace?: string;
}

/** An Application that points at one of these usually holds further Applications, or settings for the whole cluster. */
const NO_DESTINATION = ['argocd', 'openshift-gitops', 'default'];

/** What an object has a controller install, and where. `own` is the namespace that it lies in. */
export function installationOf(qualifiedKind: string, raw: Raw, own: string): Installation | undefined {
  const spec = (...path: string[]) => valueAt(raw, ['spec', ...path]);
  const into = (installer: Installer, namespace?: unknown): Installation =>
    typeof namespace === 'string' && isNamespaceName(namespace) ? { installer, namespace } : { installer };
  switch (qualifiedKind) {
    case 'Subscription.operators.coreos.com':
      return into('operator', own);
    case 'ClusterExtension.olm.operatorframework.io':
      return into('operator', spec('namespace'));
    case 'Kustomization.kustomize.toolkit.fluxcd.io':
      return into('application', spec('targetNamespace'));
    case 'ApplicationSet.argoproj.io':
      return into('application');
    case 'Application.argoproj.io': {
      const destination = spec('destination', 'namespace');
      return into('application', [own, ...NO_DESTINATION].includes(String(destination)) ? undefined : destination);
    }
  }
  if (raw.kind === 'HelmRelease') return into('chart', spec('targetNamespace') ?? own);
  return raw.kind === 'HelmChart' ? into('chart', spec('targetNamespace')) : undefined;
}
