import { type LabelPlan, labelsNow, standingLabels } from '../../advice/labelPlan';
import { adviceFor, allAdvice, isTerminating } from '../../advice/namespaceAdvice';
import { captionOf, requireNamespace } from '../../answers/context';
import { destinationOf } from '../../answers/destination';
import { choice, flagParam, nameParam, namesParam, pssVersion } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import type { Cluster } from '../../apiserver/cluster';
import { namespaceNames } from '../../apiserver/namespaces';
import { present, unique } from '../../model/collections';
import { InputError } from '../../model/errors';
import { consultApart } from '../../model/gaps';
import { LEVELS, NEWEST_MINOR } from '../../model/level';
import { count, listed } from '../../model/text';
import type { Warning } from '../../model/view';
import { describeUnserved, parseVersion } from '../../plugins/podSecurity/policy';
import { describePeriod } from '../usage/log';
import { violationWarnings } from '../usage/violations';
import { podSecurityNotes } from './cells';
import type { PlanJson } from './json';
import { namespacesHeadline } from './namespaceChoice';
import { type Choices, describeProgress, planChanges, planRow } from './planRows';
import { earlierParam, type PlanStart, planStartOf, savedPlanLine, startsParam, writeStarts } from './planStart';
import { exportTable, heldTable, looseningTable, rollOutTable } from './planTables';
import { PLAN_FORMATS, type PlanDraft, type PlanFormat, stageSections } from './planTexts';

const FORMAT_IDS = Object.keys(PLAN_FORMATS) as PlanFormat[];

/** One of several that is not there may have been deleted since it was chosen, and is only left out. */
function newStarts(cluster: Cluster, names: string[], among: string[]): PlanStart[] {
  const known = new Set(consultApart(() => namespaceNames(cluster)).value);
  for (const some of [names, among])
    if (some[0] && !some.some((name) => known.has(name))) requireNamespace(cluster, some[0]);
  const advised = names.length
    ? unique(names)
        .filter((name) => known.has(name))
        .map((name) => adviceFor(cluster, name))
    : allAdvice(cluster).filter((each) => each.needsLabelChange);
  return advised.map((advice) => planStartOf(cluster, advice));
}

function warningsOn(cluster: Cluster, plans: LabelPlan[], { minor, allowLoosening }: Choices): Warning[] {
  const newest = `v1.${NEWEST_MINOR}`;
  const isGuessed =
    !cluster.minor &&
    minor === undefined &&
    plans.some(({ first, onceReleased }) => Object.values({ ...first, ...onceReleased }).includes(newest));
  const namesOf = (isUnsure: boolean) =>
    plans
      .filter(({ loosening }) => loosening.some(({ from }) => (from === 'default') === isUnsure))
      .map(({ namespace }) => namespace);
  const [loosened, unsure] = [namesOf(false), namesOf(true)];
  const choosing = unsure.length > 0 && {
    text: `A label on ${listed(unsure)} would replace the server’s default, which is not known and may be stricter. ${allowLoosening ? 'This plan sets it anyway.' : 'It is left out until you say what the default is; only the shell script asks the server itself.'}`,
    instead: LEVELS.toReversed().map((level) => ({
      label: `The default is ${level}`,
      params: { podSecurityDefault: level },
    })),
  };
  return [
    ...violationWarnings(cluster, plans),
    describeUnserved(cluster, minor),
    isGuessed &&
      `The server’s version is unknown, so ${newest} is a guess. If the server is older, plan for its Pod Security version: it may reject other pods.`,
    loosened.length &&
      (allowLoosening
        ? `This plan loosens the labels of ${listed(loosened)}.`
        : `Changes that would loosen the labels of ${listed(loosened)} are left out.`),
  ]
    .filter(present)
    .map((text): Warning => ({ text }))
    .concat(choosing || []);
}

/** The roll-out for the named namespaces, for all whose labels someone should change, or as it was made before. */
export const plan = defineQuestion({
  params: {
    names: namesParam,
    /** Narrows a plan to the rows that a filter shows. */
    among: namesParam,
    from: startsParam,
    /** The uid that marks the cluster on which it was made. */
    madeOn: nameParam,
    earlier: earlierParam,
    level: choice(LEVELS, 'level'),
    version: pssVersion,
    allowLoosening: flagParam,
    release: namesParam,
    format: choice(FORMAT_IDS, 'format'),
  },
  answer(
    context,
    { names, among, from, madeOn, earlier, level, version, allowLoosening, release, format = 'commands' },
  ) {
    const { cluster } = context;
    const shown = new Set(among);
    const starts = (from ?? newStarts(cluster, names, among)).filter(({ name }) => !shown.size || shown.has(name));
    const destination = destinationOf(
      cluster,
      starts.map(({ name }) => name),
    );
    const uids = destination.marks.map(({ uid }) => uid);
    if (madeOn && uids.length && !uids.includes(madeOn))
      throw new InputError(
        `This plan was made for another cluster than ${destination.name}, so its labels and its undo do not hold here.`,
      );
    const minor = version ?? parseVersion(cluster.assumptions.pssVersion);
    const choices = { level, minor, earlier, allowLoosening, release };
    const rows = starts.map((start) => planRow(cluster, start, choices));
    const plans = rows.flatMap((row) => row.plan ?? []);
    const planned = new Set(rows.flatMap(({ advice }) => advice?.name ?? []));
    const gone = unique([...starts.map(({ name }) => name), ...names]).filter(
      (name) => !planned.has(name) && (!shown.size || shown.has(name)),
    );
    const isWhole = !names.length && !among.length;
    const unknown = isWhole ? allAdvice(cluster).filter(({ labelStatus }) => labelStatus === 'unknown') : [];
    const caption = captionOf(
      context,
      `Label plan for ${count(rows.length, 'namespace')}`,
      [
        ...podSecurityNotes(cluster),
        cluster.assumptions.audit && `The audit log is of what happened ${describePeriod(cluster.assumptions.audit)}.`,
        gone.length > 0 && `Left out because they are terminating or were not found: ${listed(gone)}.`,
        unknown.length > 0 &&
          `No level can be suggested for ${listed(unknown.map(({ name }) => name))}, so the plan may be missing changes there.`,
      ],
      warningsOn(cluster, plans, choices),
    );
    const stated = isWhole
      ? namespaceNames(cluster).filter((name) => !isTerminating(cluster, name))
      : rows.flatMap(({ advice }) => advice?.name ?? []);
    const draft: PlanDraft = {
      plans,
      caption,
      allowLoosening,
      isWhole,
      standing: new Map(stated.map((name) => [name, standingLabels(cluster, name)])),
      saved: savedPlanLine(starts, isWhole, {
        level,
        version: minor === undefined ? undefined : `v1.${minor}`,
        earlier: earlier
          .map((each) => `${each.level ?? ''}_${each.minor === undefined ? '' : `v1.${each.minor}`}`)
          .join('/'),
        madeOn: uids[0],
      }),
      destination,
      known: new Map(starts.map(({ name, labels }) => [name, [labels, labelsNow(cluster, name)]])),
      table: () => exportTable(cluster, rows, destination).page({ all: true }),
    };
    return {
      caption,
      /** Apart from the caption, which the plan's text holds and which must not change as it is run. */
      headline: rows.length
        ? [caption.title, describeProgress(rows)].filter(present).join(': ')
        : isWhole
          ? namespacesHeadline(cluster, allAdvice(cluster), { lacking: true })
          : 'No label changes found among these namespaces',
      /** Asked with this, the plan stays the same document whatever becomes of the labels. */
      from: writeStarts(starts),
      madeOn: uids[0],
      changes: () => planChanges(cluster, plans),
      hasChanges: plans.some(({ first, second }) => Object.keys({ ...first, ...second }).length),
      table: rollOutTable(cluster, rows),
      loosening: looseningTable(rows),
      held: heldTable(cluster, rows),
      stages: format === 'commands' ? stageSections(draft) : undefined,
      formats: FORMAT_IDS.map((id) => ({ id, name: PLAN_FORMATS[id].name })),
      format,
      file: PLAN_FORMATS[format].file,
      // Written once the caption has its gaps.
      get text() {
        return PLAN_FORMATS[format].write(draft);
      },
      json: (): PlanJson => ({ plans }),
    };
  },
});
