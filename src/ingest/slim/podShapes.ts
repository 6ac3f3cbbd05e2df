import type {
  Container,
  Handler,
  PodSpec,
  PodTemplate,
  SecurityContext,
  SeLinuxOptions,
  Volume,
} from '../../model/pod';
import {
  APPARMOR_ANNOTATION_PREFIX,
  POD_SCC_ANNOTATION,
  POD_SECCOMP_ANNOTATION,
  SECCOMP_ANNOTATION_PREFIX,
} from '../../model/wellKnown';
import { flag, isRecord, keepIf, list, number, object, record, type Shape, text, texts, unlessEmpty } from './shape';

export const seLinuxOptions = object<SeLinuxOptions>({ type: text, user: text, role: text });

const securityContext = object<SecurityContext>({
  privileged: flag,
  allowPrivilegeEscalation: flag,
  runAsNonRoot: flag,
  runAsUser: number,
  procMount: text,
  capabilities: object({ add: texts, drop: texts }),
  seccompProfile: object({ type: text }),
  appArmorProfile: object({ type: text }),
  seLinuxOptions,
  windowsOptions: object({ hostProcess: flag }),
  // A patch replaces the whole list, so it needs the values of those that stay.
  sysctls: list(object({ name: text, value: text }, ['name'])),
});

const host = unlessEmpty(object<{ host?: string }>({ host: text }));
const handler = unlessEmpty(object<Handler>({ httpGet: host, tcpSocket: host }));

const containers = list(
  object<Container>(
    {
      name: text,
      securityContext,
      ports: keepIf(list(object<{ hostPort?: number }>({ hostPort: number })), (ports) =>
        ports.some((port) => port.hostPort),
      ),
      livenessProbe: handler,
      readinessProbe: handler,
      startupProbe: handler,
      lifecycle: unlessEmpty(object({ postStart: handler, preStop: handler })),
    },
    ['name'],
  ),
);

const namedVolume = object<Volume>(
  {
    name: text,
    hostPath: object({ path: text }),
    projected: object({ sources: unlessEmpty(list(unlessEmpty(object({ serviceAccountToken: object<object>({}) })))) }),
  },
  ['name'],
);
const PRESENT = Object.freeze({});

const volume: Shape<Volume> = (value) => {
  const kept = namedVolume(value);
  if (!kept || !isRecord(value)) return kept;
  for (const source in value) if (isRecord(value[source]) && !(source in kept)) kept[source] = PRESENT;
  return kept;
};

export const podSpec = object<PodSpec>({
  serviceAccountName: text,
  serviceAccount: text,
  automountServiceAccountToken: flag,
  nodeName: text,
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

export const podAnnotations = record(
  text,
  (key) =>
    key === POD_SCC_ANNOTATION ||
    key === POD_SECCOMP_ANNOTATION ||
    key.startsWith(APPARMOR_ANNOTATION_PREFIX) ||
    key.startsWith(SECCOMP_ANNOTATION_PREFIX),
);

export const podTemplate = object<PodTemplate>({
  metadata: unlessEmpty(object({ annotations: podAnnotations })),
  spec: podSpec,
});
