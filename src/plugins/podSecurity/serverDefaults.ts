import { type Cluster, ofWhole } from '../../apiserver/cluster';
import type { AdmissionAttributes, ServerDefaults } from '../../apiserver/plugins';
import type { AuditSummary } from '../../model/audit';
import { joinSeen } from '../../model/audit';
import { groupBy, present, unique } from '../../model/collections';
import { deriveIndex } from '../../model/derive';
import type { Level } from '../../model/level';
import { LEVELS, levelLabel, versionLabel } from '../../model/level';
import type { Exemptions, PodSecurityConfig } from '../../model/podSecurityConfig';
import { NO_EXEMPTIONS, withChosenDefault } from '../../model/podSecurityConfig';

const [LEVEL, VERSION] = [levelLabel('enforce'), versionLabel('enforce')];

const fromConfig = (config: PodSecurityConfig | undefined, chosenWhen: string): ServerDefaults | undefined =>
  config && {
    ...config,
    basis: config.isChosen ? 'chosen' : 'observed',
    why: config.isChosen ? chosenWhen : `from the admission configuration (${config.name})`,
  };

/** A namespace's labels may have been other ones when the pod was logged, if it was written since. */
function lastWrites({ callers }: AuditSummary): (namespace: string) => string {
  const writes = callers
    .flatMap(({ requests }) => requests)
    .filter(
      ({ resource, verb, isRefused }) =>
        resource === 'namespaces' && !isRefused && ['update', 'patch', 'delete'].includes(verb),
    );
  const byName = groupBy(writes, ({ name, namespace }) => name ?? namespace);
  return (name) => joinSeen(byName.get(name) ?? []).last;
}

/** The policy that the log shows for namespaces without a label, unless they disagree. */
function fromAudit(cluster: Cluster): ServerDefaults | undefined {
  const { audit } = cluster.assumptions;
  if (!audit?.policies && !audit?.exemptUsers) return undefined;
  const { policies = [], exemptUsers = [] } = audit;
  const lastWrite = lastWrites(audit);
  const shown = policies.flatMap(({ namespace, policy, last }) => {
    const { metadata } = cluster.get('Namespace', namespace) ?? {};
    if (!policy || !metadata || metadata.labels?.[LEVEL] !== undefined || lastWrite(namespace) >= last) return [];
    const [level, version] = policy.split(':');
    return { namespace, level, version: metadata.labels?.[VERSION] === undefined ? version : undefined };
  });
  const agreed = (values: (string | undefined)[]) =>
    unique(values.filter(present)).length === 1 ? values.find(present) : undefined;
  const [level, version] = [agreed(shown.map((each) => each.level)), agreed(shown.map((each) => each.version))];
  const namespaces = policies.flatMap(({ namespace, policy }) => (policy ? [] : namespace));
  return {
    defaults: level ? { [LEVEL]: level, ...(version && { [VERSION]: version }) } : {},
    exemptions: { ...NO_EXEMPTIONS, namespaces, usernames: exemptUsers },
    basis: 'observed',
    why: `the audit log shows it${shown[0] ? ` for pods in ${shown[0].namespace}` : ''}`,
  };
}

function defaultsOf(cluster: Cluster): ServerDefaults {
  const [{ admissionConfig }, { podSecurityDefault }] = [cluster.snapshot, cluster.assumptions];
  const given = fromConfig(
    withChosenDefault(admissionConfig, podSecurityDefault),
    podSecurityDefault ? 'your choice' : 'chosen when the snapshot was saved',
  );
  // A file holds every default and every exemption.
  const isWhole = given?.defaults[VERSION] !== undefined;
  const known = [
    given,
    ...(isWhole ? [] : [fromAudit(cluster), ...cluster.plugins.podSecurityDefaults.map((of) => of(cluster))]),
  ].filter(present);
  const { basis = 'assumed', why = 'nothing that was read shows it' } =
    known.find(({ defaults }) => defaults[LEVEL]) ?? {};
  const exempt = (list: keyof Exemptions) => unique(known.flatMap(({ exemptions }) => exemptions[list]));
  return {
    defaults: Object.assign({}, ...known.toReversed().map(({ defaults }) => defaults)),
    exemptions: {
      usernames: exempt('usernames'),
      namespaces: exempt('namespaces'),
      runtimeClasses: exempt('runtimeClasses'),
    },
    basis,
    why,
  };
}

/** What is known of the server's defaults and exemptions. A setting goes before a file, a log and the platform. */
export const serverDefaults = ofWhole(deriveIndex(defaultsOf));

/** What the server enforces in a namespace without a label. None where that is not known. */
export const defaultLevel = (cluster: Cluster): Level | undefined =>
  LEVELS.find((level) => level === serverDefaults(cluster).defaults[LEVEL]);

/** Why Pod Security admission does not judge a pod of a namespace that is not exempt itself. */
export function exemptionOf(
  cluster: Cluster,
  { caller, pod }: Pick<AdmissionAttributes, 'caller' | 'pod'>,
): string | undefined {
  const { usernames, runtimeClasses } = serverDefaults(cluster).exemptions;
  if (caller?.user && usernames.includes(caller.user)) return `the user ${caller.user} is exempt from Pod Security`;
  const runtimeClass = pod?.spec?.runtimeClassName;
  return runtimeClass && runtimeClasses.includes(runtimeClass)
    ? `the runtime class ${runtimeClass} is exempt from Pod Security`
    : undefined;
}
