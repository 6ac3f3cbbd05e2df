import type { Installer } from '../../model/installers';
import { groupOf, RBAC_KINDS } from '../../model/kinds';
import type { Kind } from '../../model/objects';
import { isRecord } from '../../model/records';
import { words } from '../../model/text';
import { fieldOf } from '../slim/shape';
import { installationOf } from './installations';

type Raw = Record<string, unknown>;

/** What an object of a kind that is not read may lead to. */
export interface Potential {
  /** Of the objects that may be lacking because of it. Without one, any. */
  kind?: Kind;
  because: string;
  installer?: Installer;
  /** Where its objects go, if it says so. */
  namespace?: string;
}

/** They quote rules, subjects or pods, and make none. */
const INERT_KINDS = new Set([
  'CustomResourceDefinition.apiextensions.k8s.io',
  'ControllerRevision.apps',
  'Event.',
  'Event.events.k8s.io',
  'FlowSchema.flowcontrol.apiserver.k8s.io',
  'PodTemplate.',
  'Policy.audit.k8s.io',
  'SelfSubjectRulesReview.authorization.k8s.io',
]);

/** Their patterns look like pods and subjects. Only a whole object that they would generate counts. */
const POLICY_GROUPS = /(^|\.)(kyverno\.io|gatekeeper\.sh)$/;

/** They make objects of any kind, anywhere. */
const GENERATORS = new Set([
  'GeneratingPolicy.policies.kyverno.io',
  'ProjectRequest.project.openshift.io',
  'ProjectRequest.',
]);

/** Fields by which a custom resource sets up pods that its operator makes. */
const POD_SETTINGS =
  words(`securityContext podSecurityContext containerSecurityContext hostNetwork hostPID hostIPC hostPath
  privileged podTemplate image`);

const qualifiedKind = ({ kind, apiVersion }: Raw): string => `${kind}.${groupOf(String(apiVersion))}`;

export const isInert = (raw: Raw): boolean => INERT_KINDS.has(qualifiedKind(raw));
export const isPolicy = (raw: Raw): boolean => POLICY_GROUPS.test(groupOf(String(raw.apiVersion)));

/** A Kyverno rule that validates makes nothing, so a change to one leaves what the policy may lead to as it was. */
export function withoutValidations(raw: Raw): Raw {
  const { spec } = raw;
  if (!isPolicy(raw) || !isRecord(spec) || !Array.isArray(spec.rules) || spec.applyRules === 'One') return raw;
  const { validationFailureAction: _, validationFailureActionOverrides: __, ...rest } = spec;
  return {
    ...raw,
    spec: { ...rest, rules: spec.rules.filter((rule) => !fieldOf(rule, 'validate') || rule.generate || rule.mutate) },
  };
}

function* recordsIn(value: unknown, skipped: Set<unknown>): Iterable<Raw> {
  if (typeof value !== 'object' || !value || skipped.has(value)) return;
  if (isRecord(value)) yield value;
  for (const child of Object.values(value)) yield* recordsIn(child, skipped);
}

const hasItems = (value: unknown, field: string) =>
  Array.isArray(value) && value.some((item) => isRecord(item) && item[field]);

/** `judged` holds the pod templates in it that were read as workloads. */
export function potentialOf(raw: Raw, judged: unknown[], namespace: string): Potential | undefined {
  if (isInert(raw)) return undefined;
  const installation = installationOf(qualifiedKind(raw), raw, namespace);
  if (installation || GENERATORS.has(qualifiedKind(raw)))
    return { because: 'installs objects that are not in these files', ...installation };
  // Kubernetes' and OpenShift's other kinds, such as a PersistentVolume or an ImageStream, run nothing.
  const isCustom = !/^[^.]*$|(?<!x-)k8s\.io$|^(image|build)\.openshift\.io$/.test(groupOf(String(raw.apiVersion)));
  let found: Potential | undefined;
  for (const part of recordsIn(raw, new Set([raw.status, raw.metadata, ...judged]))) {
    if (part !== raw && part.apiVersion && RBAC_KINDS.some((kind) => kind === part.kind))
      return { kind: 'ClusterRoleBinding', because: `holds a ${part.kind}, which a controller may create` };
    if (isPolicy(raw)) continue;
    if (Array.isArray(part.verbs) && (part.resources || part.nonResourceURLs))
      return { kind: 'ClusterRoleBinding', because: 'holds RBAC rules, which a controller may grant' };
    if (hasItems(part.subjects, 'kind') || isRecord(part.roleRef))
      return { kind: 'ClusterRoleBinding', because: 'names subjects or a role, which a controller may bind' };
    if (hasItems(part.containers, 'name') || (isCustom && POD_SETTINGS.some((field) => part[field])))
      found = {
        kind: 'Pod',
        because: 'has settings for pods, but no whole pod template to check',
        installer: 'pods',
        namespace,
      };
  }
  return found;
}
