import type { LabelPlan } from '../../advice/labelPlan';
import { comment, contextLines, kubectlFor } from '../../formats/shell';
import { markdownCode, toCsv, toMarkdown } from '../../formats/tables';
import { present } from '../../model/collections';
import { levelLabel } from '../../model/level';
import type { Labels } from '../../model/pod';
import { type Caption, captionLines, type Section, type TablePage } from '../../model/view';
import type { PlanCommands } from './planCommands';
import { planScript, STAGE_NAMES, STAGES, stageAsComments, stageLines, stageText } from './planCommands';
import { component, type LabelSets, manifests } from './planManifests';
import { describeLoosening } from './planTables';

export interface PlanDraft extends PlanCommands {
  caption: Caption;
  allowLoosening: boolean;
  /** The labels that stand now: of the plan's namespaces, and of all others where the plan is for the whole cluster. */
  standing: Map<string, Labels>;
  isWhole: boolean;
  /** The comment by which the plan can be taken up again. */
  saved: string;
  /** With columns for loosening and undo. */
  table(): TablePage;
}

const paragraphs = (...texts: (string | false)[]) => `${texts.filter(present).join('\n\n')}\n`;
const comments = (...lines: (string | false)[]) => lines.filter(present).map(comment).join('\n');

const header = ({ caption }: PlanDraft) => comments(caption.title, ...captionLines(caption));

function looseningLines({ plans, allowLoosening }: PlanDraft): string[] {
  const lines = plans
    .filter(({ loosening }) => loosening.length)
    .map(({ namespace, loosening }) => `  ${namespace}: ${loosening.map(describeLoosening).join(', ')}`);
  const title = allowLoosening ? 'Loosening, included by your choice:' : 'Loosening, left out until you allow it:';
  return lines.length ? [title, ...lines] : [];
}

const looseningList = (draft: PlanDraft) => comments(...looseningLines(draft));

/** Every form says what it is, lists loosening apart, and ends with its undo. */
const form = (draft: PlanDraft, ...body: string[]) =>
  paragraphs(header(draft), looseningList(draft), ...body, stageAsComments(draft, 'undo'), draft.saved);

/** One block for each stage, so that no single paste goes from warnings to enforcing. */
export const stageSections = (draft: PlanDraft): Section[] =>
  STAGE_NAMES.map((name) => {
    const code = stageLines(draft, name).join('\n');
    return { title: STAGES[name].title, code, text: code ? undefined : 'Nothing to run.' };
  });

const afterWarn = ({ standing }: PlanDraft, plan: LabelPlan) => ({ ...standing.get(plan.namespace), ...plan.first });
const afterEnforce = (draft: PlanDraft, plan: LabelPlan) => ({ ...afterWarn(draft, plan), ...plan.second });
const withoutEnforce = (draft: PlanDraft, plan: LabelPlan): Labels =>
  Object.fromEntries(
    Object.entries(afterWarn(draft, plan)).filter(([label]) => !label.startsWith(levelLabel('enforce'))),
  );

const setsOf = (draft: PlanDraft, labelsOf: typeof afterWarn): LabelSets =>
  draft.plans.map((plan) => [plan.namespace, labelsOf(draft, plan)]);

const FIRST = 'Stage 1 of 2: warn and audit. It rejects nothing.';
const SECOND = 'Stage 2 of 2: enforce. Apply stage 1 first, and watch its warnings for a while.';
const remarks = ({ plans }: PlanDraft) =>
  plans.flatMap((plan) => [...STAGES.warn.remarks(plan), ...(plan.held ? STAGES.enforce.remarks(plan) : [])]);

const yaml = (file: string, stage: string, manager: string, labelsOf: typeof afterWarn) => ({
  file,
  write: (draft: PlanDraft) =>
    form(
      draft,
      comments(
        stage,
        ...contextLines(draft.destination),
        `${kubectlFor(draft.destination)('apply', '--server-side', '--force-conflicts', `--field-manager=${manager}`)} -f ${file}`,
        ...remarks(draft),
      ),
      manifests(setsOf(draft, labelsOf)),
    ),
});

const kustomize = (stage: string, labelsOf: typeof afterWarn) => ({
  file: 'kustomization.yaml',
  write: (draft: PlanDraft) =>
    form(
      draft,
      comments(
        stage,
        draft.isWhole
          ? 'Save as pod-security/kustomization.yaml and list that folder under components.'
          : 'Save as kustomization.yaml in a folder of this plan’s own, and list that folder last under components.',
        !draft.isWhole &&
          'It covers only some namespaces: saved over another plan’s file, it drops the others’ labels.',
        'To undo it, put the repository back as it was; otherwise its next sync sets the labels again.',
        ...remarks(draft),
      ),
      component([...new Map([...draft.standing, ...setsOf(draft, labelsOf)])]),
    ),
});

export const PLAN_FORMATS = {
  commands: {
    name: 'Commands',
    file: 'label-commands.txt',
    write: (draft: PlanDraft) =>
      form(draft, stageText(draft, 'check'), stageText(draft, 'warn'), stageAsComments(draft, 'enforce')),
  },
  enforce: {
    name: 'Enforce',
    file: 'enforce-commands.txt',
    write: (draft: PlanDraft) => form(draft, comment(SECOND), stageLines(draft, 'enforce').join('\n')),
  },
  undo: {
    name: 'Undo',
    file: 'undo-commands.txt',
    write: (draft: PlanDraft) => paragraphs(stageText(draft, 'undo'), draft.saved),
  },
  script: {
    name: 'Shell script',
    file: 'pod-security.sh',
    write: (draft: PlanDraft) =>
      paragraphs(
        planScript(draft, [draft.caption.title, ...captionLines(draft.caption), ...looseningLines(draft)]),
        draft.saved,
      ),
  },
  // Under a field manager of its own it never owns enforce, so applying it again after stage 2 takes nothing away.
  'yaml-warn': { name: 'YAML: warn', ...yaml('namespace-labels-warn.yaml', FIRST, 'grantmap-warn', withoutEnforce) },
  yaml: { name: 'YAML: enforce', ...yaml('namespace-labels.yaml', SECOND, 'grantmap', afterEnforce) },
  'kustomize-warn': { name: 'Kustomize: warn', ...kustomize(FIRST, afterWarn) },
  kustomize: { name: 'Kustomize: enforce', ...kustomize(SECOND, afterEnforce) },
  markdown: {
    name: 'Markdown',
    file: 'pod-security.md',
    write(draft: PlanDraft) {
      const loosening = looseningList(draft);
      return paragraphs(
        toMarkdown(draft.table(), draft.caption).trimEnd(),
        loosening && markdownCode(loosening),
        ...STAGE_NAMES.map((name) => markdownCode(stageText(draft, name), 'sh')),
        markdownCode(draft.saved),
      );
    },
  },
  csv: { name: 'CSV', file: 'pod-security.csv', write: (draft: PlanDraft) => toCsv(draft.table(), draft.caption) },
};

export type PlanFormat = keyof typeof PLAN_FORMATS;
