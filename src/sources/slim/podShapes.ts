import type { Container, Handler, PodSpec, PodTemplate, SecurityContext, SeLinuxOptions } from '../../model/pod';
import { isRecord } from '../../model/records';
import {
  APPARMOR_ANNOTATION_PREFIX,
  MIRROR_POD_ANNOTATION,
  NODE_OS_LABEL,
  POD_SCC_ANNOTATION,
  POD_SECCOMP_ANNOTATION,
  REQUIRED_SCC_ANNOTATION,
  RESTART_ANNOTATION,
  SECCOMP_ANNOTATION_PREFIX,
  TOKEN_MOUNT_PATH,
} from '../../model/wellKnown';
import { nodePlatformOf } from './platform';
import { reconcilerIn } from './reconciler';
import { fieldOf, flag, keepIf, list, number, object, record, type Shape, text, texts, unlessEmpty } from './shape';
import { volume } from './volumeShapes';

export const seLinuxShape = object<SeLinuxOptions>({ type: text, user: text, role: text, level: text });

const securityContext = object<SecurityContext>({
  privileged: flag,
  allowPrivilegeEscalation: flag,
  runAsNonRoot: flag,
  runAsUser: number,
  runAsGroup: number,
  fsGroup: number,
  supplementalGroups: list(number),
  readOnlyRootFilesystem: flag,
  procMount: text,
  capabilities: object({ add: texts, drop: texts }),
  seccompProfile: object({ type: text, localhostProfile: text }),
  appArmorProfile: object({ type: text }),
  seLinuxOptions: seLinuxShape,
  windowsOptions: object({ hostProcess: flag }),
  // A patch replaces the whole list, so it needs the values of those that stay.
  sysctls: list(object({ name: text, value: text }, ['name'])),
});

const host = unlessEmpty(object<{ host?: string }>({ host: text }));
const handler = unlessEmpty(object<Handler>({ httpGet: host, tcpSocket: host }));

type Port = NonNullable<Container['ports']>[number];

const volumeMount: Shape<NonNullable<Container['volumeMounts']>[number]> = (value) => {
  if (!isRecord(value)) return undefined;
  if (value.mountPropagation === 'Bidirectional') return { mountPropagation: 'Bidirectional' };
  return value.mountPath === TOKEN_MOUNT_PATH ? { mountPath: TOKEN_MOUNT_PATH } : undefined;
};

const containersWith = (ports: Shape<Port[]>) =>
  list(
    object<Container>(
      {
        name: text,
        stdin: keepIf(flag, Boolean),
        securityContext,
        ports,
        volumeMounts: unlessEmpty(list(volumeMount)),
        livenessProbe: handler,
        readinessProbe: handler,
        startupProbe: handler,
        lifecycle: unlessEmpty(object({ postStart: handler, preStop: handler })),
      },
      ['name'],
    ),
  );

const specWith = (containers: Shape<Container[]>) =>
  object<PodSpec>({
    serviceAccountName: text,
    serviceAccount: text,
    automountServiceAccountToken: flag,
    nodeName: text,
    runtimeClassName: text,
    nodeSelector: record(text, (key) => key === NODE_OS_LABEL),
    hostNetwork: flag,
    hostPID: flag,
    hostIPC: flag,
    hostUsers: flag,
    os: object({ name: text }),
    securityContext,
    initContainers: containers,
    containers,
    ephemeralContainers: containers,
    volumes: list(volume),
  });

const ports = list(object<Port>({ hostPort: number, containerPort: number }));
const withHostPorts = specWith(containersWith(keepIf(ports, (all) => all.some((port) => port.hostPort))));
const withAllPorts = specWith(containersWith(ports));

/** Adds the fields that sum up parts of `raw` which are not kept. */
export function addDerivedFields(spec: PodSpec, raw: Record<string, unknown>): void {
  const [nodeSelector, reconciles] = [nodePlatformOf(raw), reconcilerIn(raw)];
  if (nodeSelector) spec.nodeSelector = nodeSelector;
  if (reconciles) spec.reconciles = reconciles;
}

function specOf(shape: Shape<PodSpec>, value: unknown): PodSpec | undefined {
  const spec = shape(value);
  if (spec && isRecord(value)) addDerivedFields(spec, value);
  return spec;
}

/** On the host's network every container port is a host port. */
export const podSpec: Shape<PodSpec> = (value) =>
  specOf(fieldOf(value, 'hostNetwork') ? withAllPorts : withHostPorts, value);

export const podAnnotations = record(
  text,
  (key) =>
    key === POD_SCC_ANNOTATION ||
    key === RESTART_ANNOTATION ||
    key === REQUIRED_SCC_ANNOTATION ||
    key === POD_SECCOMP_ANNOTATION ||
    key === MIRROR_POD_ANNOTATION ||
    key.startsWith(APPARMOR_ANNOTATION_PREFIX) ||
    key.startsWith(SECCOMP_ANNOTATION_PREFIX),
);

export const podTemplate = object<PodTemplate>({
  metadata: unlessEmpty(object({ annotations: podAnnotations })),
  // An apply merges ports by their number, so a what-if needs them all.
  spec: (value) => specOf(withAllPorts, value),
});
