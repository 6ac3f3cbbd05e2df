import type { Cluster } from '../apiserver/cluster';
import { firstOf, present, unique } from '../model/collections';
import { type Level, levelLabel, PSA_LABELS, type PsaMode, versionLabel } from '../model/level';
import type { Labels } from '../model/pod';
import { SYNC_LABEL } from '../model/wellKnown';
import { FORCED_PRIVILEGED } from '../plugins/openshift/exempt';
import { doubtAboutVolumes } from '../plugins/openshift/inlineVolumes';
import { isDeclarativeManager, managersOf, ownerOf } from '../plugins/openshift/labelOwners';
import { psaLabelsOf } from '../plugins/openshift/syncer';
import { policyOf, servedMinor, validValue } from '../plugins/podSecurity/policy';
import { serverDefaults } from '../plugins/podSecurity/serverDefaults';
import { withChoice } from './chosenLevel';
import { objectionToLabels } from './labelPolicies';
import { type Loosening, levelLoosening, versionLoosening } from './loosening';
import { isTerminating, type NamespaceAdvice } from './namespaceAdvice';

/** The labels to set on one namespace, in two stages, and how to put them back. */
export interface LabelPlan {
  namespace: string;
  level: Level;
  /** warn and audit: they reject nothing. */
  first: Labels;
  /** enforce. Empty while it is held back. */
  second: Labels;
  /** Each label that is set, with its value at the start; null where it had none. Empty where that is unknown. */
  undo: Record<string, string | null>;
  /** The labels that hold what this plan set under another level or version. */
  setEarlier: string[];
  /** Why enforce is held back. */
  held?: string;
  /** Why it would be, had it not been released. */
  released?: string;
  /** What `second` becomes once it is released. */
  onceReleased: Labels;
  /** They are in the stages only where loosening is allowed. */
  loosening: Loosening[];
  /** What is left out of each stage only because the server's default is not known. A script asks the server. */
  ifDefaultAllows: { first: Labels; second: Labels };
  notes: string[];
}

export interface PlanChoices {
  /** The labels that the plan started from, where it is not new. None inside, where they were not read. */
  start?: { labels?: Labels };
  /** What the plan would have set under the levels and versions that were chosen before. */
  earlier?: Labels[];
  allowLoosening?: boolean;
  isReleased?: boolean;
  /** Otherwise a version is pinned only along with a level. */
  isVersionChosen?: boolean;
}

/** None where the Namespace was not read. */
export function labelsNow(cluster: Cluster, name: string): Labels | undefined {
  const namespace = cluster.get('Namespace', name);
  return namespace && psaLabelsOf(namespace);
}

/** The labels that a manifest has to repeat so as not to lose them. Repeating one of the syncer's would take it over. */
export function standingLabels(cluster: Cluster, name: string): Labels {
  const namespace = cluster.get('Namespace', name);
  return Object.fromEntries(
    PSA_LABELS.flatMap((label) => {
      const value = namespace?.metadata.labels?.[label];
      return !namespace || value === undefined || ownerOf(namespace, label) === 'syncer'
        ? []
        : [[label, validValue(label, value)]];
    }),
  );
}

interface ModeChange {
  /** With every loosening. */
  wanted: Labels;
  /** As chosen. */
  set: Labels;
  loosening: Loosening[];
  ifDefaultAllows: Labels;
}

function modeChange(
  cluster: Cluster,
  { name, minor, syncer }: NamespaceAdvice,
  mode: PsaMode,
  level: Level,
  { start, allowLoosening, isVersionChosen }: PlanChoices,
): ModeChange {
  const now = labelsNow(cluster, name);
  const before = start ? start.labels : now;
  // Someone may have tightened a label since the plan was made.
  const states = [now, before];
  const [levelKey, versionKey, version] = [levelLabel(mode), versionLabel(mode), `v1.${minor}`];
  const older = firstOf(states, (labels) => versionLoosening(cluster, labels, mode, minor));
  const setsLevel = before?.[levelKey] !== level;
  const looser = setsLevel ? firstOf(states, (labels) => levelLoosening(cluster, labels, mode, level)) : undefined;

  const oldVersion = before?.[versionKey];
  const isInvalid = oldVersion !== undefined && validValue(versionKey, oldVersion) !== oldVersion;
  // Pinning a version would take a label from a syncer that already has the level right.
  const isLeftToSyncer = !isVersionChosen && syncer?.level === level && syncer.writes.includes(versionKey);
  const setsVersion =
    oldVersion !== version && !isLeftToSyncer && (isVersionChosen || ((setsLevel || isInvalid) && !older));

  const ofLevel: Labels = setsLevel ? { [levelKey]: level } : {};
  const wanted = setsVersion ? { ...ofLevel, [versionKey]: version } : ofLevel;
  const loosening = [looser, setsVersion && older].filter(present);
  // The version was judged for the new level, so it does not go without it.
  const set = allowLoosening || !loosening.length ? wanted : looser ? {} : ofLevel;
  const hangsOnDefault =
    !allowLoosening && looser?.from === 'default' && level === 'baseline' && loosening.length === 1;
  return { wanted, set, loosening, ifDefaultAllows: hangsOnDefault ? wanted : {} };
}

function notesOn(cluster: Cluster, { name, labelStatus, syncer }: NamespaceAdvice, set: Labels): string[] {
  const touched = Object.keys(set);
  const namespace = cluster.get('Namespace', name);
  const notes: string[] = [];
  if (set[levelLabel('enforce')] === 'privileged')
    notes.push(
      'privileged restricts nothing. The label records that this is intended, even if the server’s default gets stricter.',
    );
  if (labelStatus === 'exempt') notes.push('The server exempts this namespace, so its labels do nothing.');
  if (labelStatus === 'syncer')
    notes.push(
      'The syncer will make its change by itself, but after an edit to an SCC only once the namespace changes.',
    );
  if (namespace?.metadata.labels?.[SYNC_LABEL] === 'true' && syncer?.level) {
    notes.push(`podSecurityLabelSync=true, so the syncer puts its labels back to ${syncer.level} and latest.`);
  } else if (touched.some((label) => syncer?.writes.includes(label))) {
    notes.push('Setting these labels takes them from the syncer: it no longer follows SCC grants for them.');
  }
  const managers = new Set(namespace ? touched.flatMap((label) => managersOf(namespace, label)) : []);
  const other = [...managers].find(isDeclarativeManager);
  if (other) notes.push(`${other} manages some of these labels: change them at its source.`);
  return notes;
}

export function labelPlan(cluster: Cluster, advice: NamespaceAdvice, choices: PlanChoices = {}): LabelPlan | undefined {
  const { name, suggested: level } = advice;
  if (!level || isTerminating(cluster, name)) return undefined;
  const now = labelsNow(cluster, name);
  const before = choices.start ? choices.start.labels : now;
  // At privileged, warn and audit would report nothing.
  const isForced = cluster.hasSccs && FORCED_PRIVILEGED.includes(name);
  const reported = level === 'privileged' && !isForced ? 'baseline' : level;
  const warn = modeChange(cluster, advice, 'warn', reported, choices);
  const audit = modeChange(cluster, advice, 'audit', reported, choices);
  const enforce = modeChange(cluster, advice, 'enforce', level, choices);

  // Where the version is left as it is, the server goes by that one.
  const enforcing = { ...enforce.set, ...enforce.ifDefaultAllows };
  const minor = servedMinor(
    cluster,
    policyOf({ ...now, ...enforcing }, serverDefaults(cluster).defaults).enforce.pinned,
  );
  const isEnforcing = Object.keys(enforcing).length > 0;
  const reporting = { ...warn.set, ...audit.set };
  const ofFirst = objectionToLabels(cluster, name, reporting);
  const ofBoth = isEnforcing ? objectionToLabels(cluster, name, { ...reporting, ...enforcing }) : ofFirst;
  const doubtAboutPods = () =>
    advice.uncertainty ??
    withChoice(cluster, advice, level, minor).uncertainty ??
    doubtAboutVolumes(cluster, name, level);
  const doubt = ofBoth.hold ?? ofFirst.hold ?? (isEnforcing ? doubtAboutPods() : undefined);
  // There is nothing to hold back once it is enforced.
  const isEnforced = isEnforcing && Object.entries(enforcing).every(([label, value]) => now?.[label] === value);
  const held = choices.isReleased || isEnforced ? undefined : doubt;
  const first = held && ofFirst.hold ? {} : reporting;
  const second = held ? {} : enforce.set;
  const ifDefaultAllows = {
    first: { ...warn.ifDefaultAllows, ...audit.ifDefaultAllows },
    second: held ? {} : enforce.ifDefaultAllows,
  };
  const set = { ...first, ...second, ...ifDefaultAllows.first, ...ifDefaultAllows.second };

  // What was run under other choices, or before a doubt arose, is undone as well.
  const everWanted = [{ ...warn.wanted, ...audit.wanted, ...enforce.wanted }, ...(choices.earlier ?? [])];
  const holdsWanted = (label: string) =>
    now?.[label] !== before?.[label] && everWanted.some((labels) => labels[label] && labels[label] === now?.[label]);
  const undone = unique([...Object.keys(set), ...PSA_LABELS.filter(holdsWanted)])
    .filter(() => before)
    .map((label) => {
      const value = before?.[label];
      return [label, value === undefined ? null : validValue(label, value)];
    });
  const notes = notesOn(cluster, advice, set);
  if (ofBoth.note) notes.push(ofBoth.note);
  if (held && ofFirst.hold) notes.push(`warn and audit are held back too: ${ofFirst.hold}.`);
  if (!before) notes.push('Its labels were not read, so there is no undo.');
  if (doubt && !held)
    notes.push(
      isEnforced ? `It is enforced already, though ${doubt}.` : `enforce is released by your choice, though ${doubt}.`,
    );
  return {
    namespace: name,
    level,
    first,
    second,
    held,
    released: held || isEnforced ? undefined : doubt,
    setEarlier: PSA_LABELS.filter(holdsWanted),
    onceReleased: enforcing,
    ifDefaultAllows,
    loosening: [enforce, warn, audit].flatMap(({ loosening }) => loosening),
    notes,
    undo: Object.fromEntries(undone),
  };
}

export const hangsOnDefault = ({ ifDefaultAllows: { first, second } }: LabelPlan): boolean =>
  Object.keys({ ...first, ...second }).length > 0;
