import { captionOf, describeWhatIf, type QueryContext } from '../../answers/context';
import { destinationFor, scriptFor } from '../../answers/handOut';
import { textParam } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import { wakeAfterManifests } from '../../answers/wakeSyncer';
import type { Cluster } from '../../apiserver/cluster';
import { writeChanges } from '../../formats/changesFile';
import { editDiff } from '../../formats/editDiff';
import { actionOf, type ChangeSet, changeSetOf, joinEdits, stacked, targetOf } from '../../model/changeSet';
import { present, sortBy } from '../../model/collections';
import { InputError } from '../../model/errors';
import { describeRef } from '../../model/ref';
import type { Steps } from '../../model/steps';
import { count, listed } from '../../model/text';
import type { Section } from '../../model/view';
import { applyChanges } from '../../whatIf/applyChanges';
import { findingId } from '../findings/acceptance';
import { evidenceCell } from '../findings/columns';
import { sentenceOf } from '../findings/sentences';
import { auditChecks, rightsChecks } from './accessChecks';
import { labelChecks, serverChecks, workloadChecks } from './admissionChecks';
import { AIM_PARAMS, type Aim, aimOf } from './aim';
import { findingChecks } from './findingChecks';
import type { FixJson } from './json';
import { leaverChecks } from './leaverChecks';
import { pathChecks } from './pathChecks';
import type { Checked, Trial } from './trial';

const ownChecks = ({ aim, after }: Trial): Checked[] =>
  (aim.confirm?.(after) ?? []).map((each) => ({ ...each, about: 'aim' }));

const CHECKS = [
  ownChecks,
  leaverChecks,
  findingChecks,
  rightsChecks,
  pathChecks,
  workloadChecks,
  labelChecks,
  auditChecks,
  serverChecks,
];

/** Whether it reaches its aim comes first, and then what it breaks. */
const checksOf = (trial: Trial, steps: Steps): Checked[] =>
  sortBy(steps.map(CHECKS, (check) => check(trial)).flat(), ({ about, tone }) =>
    about === 'aim' ? 0 : tone === 'bad' ? 1 : 2,
  );

const MOST_DIFFS = 50;

const ACTION_WORDS = { create: 'Create', change: 'Change', delete: 'Delete' };

function diffsOf({ edits, manual = [] }: ChangeSet): Section[] {
  const more = edits.length - MOST_DIFFS;
  return [
    ...edits.slice(0, MOST_DIFFS).map((edit) => ({
      title: `${ACTION_WORDS[actionOf(edit)]} ${describeRef(targetOf(edit))}`,
      diff: editDiff(edit),
    })),
    ...(more > 0 ? [{ title: `And ${count(more, 'more object')}`, text: 'The script includes them all.' }] : []),
    ...manual.map(({ text, command, edits: own = [] }) => ({
      title: 'By hand',
      verdict: { text: 'no command can do this', tone: 'warn' as const },
      text,
      code: command,
      diff: own.map(editDiff).join('\n') || undefined,
    })),
  ];
}

function syncerSections(before: Cluster, after: Cluster): Section[] {
  const code = wakeAfterManifests(before, after).join('\n');
  return code
    ? [{ title: 'Afterwards', text: 'The label syncer does not notice an edit to an SCC by itself.', code }]
    : [];
}

function whereItRuns({ cluster }: QueryContext, changes: ChangeSet): string {
  const { type, hiddenWith } = cluster.snapshot.source;
  const { name, marks } = destinationFor(cluster, changes);
  if (hiddenWith) return 'Names are hidden, so these commands will not run on any cluster.';
  if (type === 'demo') return 'This is the demo, so these commands will not run on any cluster.';
  return marks.length
    ? `The commands run only on ${type === 'live' ? name : `the cluster of ${name}`}, and come with an undo.`
    : 'These files do not identify their cluster, so in a terminal the commands ask you to confirm the context.';
}

/** Where the aim is one finding: what it is, why it matters, and the id by which to accept it. */
function aboutFinding(cluster: Cluster, { findings: [finding, another] = [] }: Aim) {
  if (!finding || another) return undefined;
  const evidence = evidenceCell(cluster, finding);
  const sub = [finding.rule.consequence, evidence.sub].filter(present).join(' ');
  return { id: findingId(finding), sentence: sentenceOf(finding), about: { ...evidence, sub } };
}

/** The ways to one aim, and for the chosen one its diff, what a what-if shows of it, and its script. */
export const fix = defineQuestion({
  params: { ...AIM_PARAMS, option: textParam((number) => number) },
  answer(context, { option = '1', ...params }, steps) {
    const { cluster, whatIf, policy } = context;
    const aim = steps.once(() => aimOf(context, params));
    const options = aim.fixes.map(({ title }, index) => ({ id: String(index + 1), title }));
    const chosen = aim.fixes[Number(option) - 1];
    if (!chosen && options.length)
      throw new InputError(
        `There is no fix number ${option}. Choose ${listed(
          options.map(({ id }) => id),
          9,
          'or',
        )}.`,
      );
    const made = chosen ? steps.once(() => changeSetOf(chosen)) : { title: aim.otherwise, edits: [] };
    const changes: ChangeSet = { ...made, edits: joinEdits(made.edits) };
    const original = whatIf?.original ?? cluster;
    const [before, after] = aim.isWhatIf
      ? [original, cluster]
      : [cluster, steps.once(() => applyChanges(cluster, changes).cluster)];
    const trial = steps.once(() => ({ before, after, changes, aim, policy }));
    // What manifests do is in no edit, so only a comparison can show it.
    const checks = !chosen
      ? []
      : aim.isWhatIf && whatIf?.hasManifests
        ? serverChecks(trial)
        : [...(aim.checks ?? []), ...checksOf(trial, steps)];
    // The real cluster has none of the what-if that this builds on.
    const whole =
      whatIf && !aim.isWhatIf && !aim.precedesWhatIf
        ? stacked(`${changes.title}, ${describeWhatIf(whatIf)}`, [whatIf.changes, changes])
        : changes;
    const script = () =>
      scriptFor(
        whole,
        original,
        after,
        checks.flatMap(({ tone, text, lines = [] }) =>
          tone === 'good' ? [] : [text, ...lines.map((line) => `  ${line}`)],
        ),
      );
    return {
      caption: captionOf(context, changes.title),
      finding: aboutFinding(cluster, aim),
      options,
      option,
      text: changes.text,
      // Offboarding lists its steps by hand itself.
      diffs: [
        ...diffsOf(aim.leaver ? { ...changes, manual: [] } : changes),
        ...(aim.isWhatIf ? syncerSections(original, cluster) : []),
      ],
      checks,
      /** None while it builds on a what-if, which nobody asked to make. */
      script: chosen && whole === changes && changes.edits.length ? script() : undefined,
      where: whereItRuns(context, changes),
      buildsOnWhatIf: whole !== changes,
      isWhatIf: aim.isWhatIf,
      precedesWhatIf: aim.precedesWhatIf,
      saved: `${writeChanges(changes, 2)}\n`,
      changes: () => changes,
      whole: () => ({ changes: whole, script: script() }),
      json: (): FixJson => ({
        fixes: options.map(({ title }) => ({ title })),
        option: chosen ? Number(option) : null,
        edits: changes.edits.map((edit) => ({ action: actionOf(edit), object: targetOf(edit), diff: editDiff(edit) })),
        manual: (changes.manual ?? []).map(({ text, objects }) => ({ text, objects })),
        checks: checks.map(({ about, tone, text, lines = [] }) => ({ about, outcome: tone, text, details: lines })),
      }),
    };
  },
});
