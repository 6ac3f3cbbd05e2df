import type { Cluster } from '../../apiserver/cluster';
import { deriveEach } from '../../model/derive';
import { InputError } from '../../model/errors';
import {
  isLevel,
  isLooser,
  type Level,
  levelLabel,
  NEWEST_MINOR,
  PSA_LABELS,
  PSA_MODES,
  type PsaMode,
  versionLabel,
} from '../../model/level';
import type { Labels } from '../../model/pod';
import { serverDefaults } from './serverDefaults';

export interface ModePolicy {
  /** None where no label sets it, and the server's default is not known. */
  level?: Level;
  /** None is `latest`. */
  pinned?: number;
}

export interface PodSecurityPolicy extends Record<PsaMode, ModePolicy> {
  /** What the server makes of labels that it cannot parse. */
  problems: string[];
}

function minorOf(version: string): number | undefined {
  const minor = version.match(/^v1\.(0|[1-9]\d*)$/)?.[1];
  return minor === undefined ? undefined : Number(minor);
}

/** Reads a version that the user gave. */
export function parseVersion(version: string | undefined): number | undefined {
  if (version === undefined || version === 'latest') return undefined;
  const minor = minorOf(version.replace(/^(?=\d)/, 'v'));
  if (minor === undefined || minor > NEWEST_MINOR) {
    throw new InputError(
      `“${version}” is not a Pod Security version. Give latest, or one from v1.0 to v1.${NEWEST_MINOR}.`,
    );
  }
  return minor;
}

/** A namespace's labels as the admission plugin reads them. Each label replaces one default, so a level keeps the default's version. */
export function policyOf(labels: Labels = {}, defaults: Labels = {}): PodSecurityPolicy {
  const policy: PodSecurityPolicy = { enforce: {}, warn: {}, audit: {}, problems: [] };
  for (const mode of PSA_MODES) {
    const [level, version] = [levelLabel(mode), versionLabel(mode)].map((key) => labels[key] ?? defaults[key]);
    if (isLevel(level)) policy[mode].level = level;
    else if (level !== undefined) {
      policy[mode].level = mode === 'enforce' ? 'restricted' : 'privileged';
      policy.problems.push(`${mode}=${level} is no level, and counts as ${policy[mode].level}`);
    }
    if (version === undefined || version === 'latest') continue;
    policy[mode].pinned = minorOf(version);
    if (policy[mode].pinned === undefined)
      policy.problems.push(`${mode}-version=${version} is no version, and counts as latest`);
  }
  const enforced = labels[levelLabel('enforce')];
  if (
    isLevel(enforced) &&
    labels[levelLabel('warn')] === undefined &&
    isLooser(policy.warn.level ?? 'privileged', enforced)
  ) {
    const hasVersion = labels[versionLabel('warn')] !== undefined;
    policy.warn = { level: enforced, pinned: hasVersion ? policy.warn.pinned : policy.enforce.pinned };
  }
  return policy;
}

/** What a label's value counts as. The server refuses to set an invalid one, even one that it had before. */
export function validValue(label: string, value: string): string {
  if (label.endsWith('-version')) return minorOf(value) === undefined ? 'latest' : value;
  if (isLevel(value)) return value;
  return label === levelLabel('enforce') ? 'restricted' : 'privileged';
}

export const latestMinor = (cluster: Cluster): number => Math.min(cluster.minor ?? NEWEST_MINOR, NEWEST_MINOR);

/** A server knows no version newer than its own, and evaluates at its own instead. */
export const servedMinor = (cluster: Cluster, minor: number | undefined): number =>
  Math.min(minor ?? NEWEST_MINOR, latestMinor(cluster));

/** Says so where the server would not evaluate at the version that was asked for. */
export const describeUnserved = (cluster: Cluster, minor: number | undefined): string | undefined =>
  minor !== undefined && minor > latestMinor(cluster)
    ? `The server does not know v1.${minor} and evaluates it as v1.${latestMinor(cluster)}, so that is used.`
    : undefined;

/** What Pod Security admission applies to a namespace's pods: its labels over the server's defaults. */
export interface EffectivePolicy extends PodSecurityPolicy {
  /** Where the level of `enforce` comes from. An exempt namespace is privileged, whatever its labels say. */
  source: 'label' | 'default' | 'exempt' | 'unknown';
  /** Whether its Namespace was read. */
  isRead: boolean;
  /** The version that pods are evaluated at. */
  minor: number;
}

const PRIVILEGED: ModePolicy = { level: 'privileged' };

/** Most namespaces have the same few labels. None stands for a namespace that was not read. */
const policyWith = deriveEach((cluster: Cluster, written: string | undefined): EffectivePolicy => {
  const labels: Labels | undefined = written && JSON.parse(written);
  const policy = policyOf(labels, labels && serverDefaults(cluster).defaults);
  const { pssVersion } = cluster.assumptions;
  const minor = servedMinor(cluster, pssVersion ? parseVersion(pssVersion) : policy.enforce.pinned);
  const source = labels?.[levelLabel('enforce')] !== undefined ? 'label' : policy.enforce.level ? 'default' : 'unknown';
  return { ...policy, isRead: Boolean(labels), minor, source };
});

export const policyIn = deriveEach((cluster: Cluster, name: string): EffectivePolicy => {
  const namespace = cluster.get('Namespace', name);
  const policy = policyWith(cluster, namespace && JSON.stringify(namespace.metadata.labels ?? {}, PSA_LABELS));
  return serverDefaults(cluster).exemptions.namespaces.includes(name)
    ? { ...policy, enforce: PRIVILEGED, warn: PRIVILEGED, audit: PRIVILEGED, source: 'exempt' }
    : policy;
});

/** What enforces a namespace's level, as the subject of a sentence. */
export const describeEnforcer = ({ source, enforce: { level } }: EffectivePolicy): string =>
  source === 'default' ? `the server’s default, ${level},` : `enforce=${level}`;
