import { dump } from 'js-yaml';
import type { LabelPlan } from '../../engine/advice/labelPlan';
import { comment, kubectl, objectWords } from '../../formats/shell';
import { markdownCode, toCsv, toMarkdown } from '../../formats/tables';
import { present } from '../../model/collections';
import { levelLabel } from '../../model/level';
import type { Labels } from '../../model/pod';
import { type Caption, captionLines, type Section, type TablePage } from '../../model/view';

export interface PlanDraft {
  plans: LabelPlan[];
  caption: Caption;
  table(): TablePage;
}

function label(namespace: string, labels: Record<string, string | null>, ...flags: string[]): string[] {
  const changes = Object.entries(labels).map(([key, value]) => (value === null ? `${key}-` : `${key}=${value}`));
  return changes.length
    ? [kubectl('label', ...flags, '--overwrite', ...objectWords('namespace', namespace), ...changes)]
    : [];
}

/** Each stage's commands. A dry run of enforce makes the server list the running pods that it would reject. */
const STAGES: Record<string, { title: string; commands(plan: LabelPlan): string[] }> = {
  check: {
    title: 'Dry run: changes nothing, and warns of running pods that would be rejected.',
    commands: ({ namespace, level, second }) =>
      label(namespace, { [levelLabel('enforce')]: level, ...second }, '--dry-run=server'),
  },
  warn: {
    title: 'Warn and audit: rejects nothing. Watch the warnings for a while.',
    commands: ({ namespace, first, notes }) => [
      ...notes.map((note) => comment(`${namespace}: ${note}`)),
      ...label(namespace, first),
    ],
  },
  enforce: {
    title: 'Enforce.',
    commands: ({ namespace, second, held }) =>
      held ? [comment(`${namespace} is held back: ${held}.`)] : label(namespace, second),
  },
  undo: {
    title: 'Undo: puts the labels back as they were.',
    commands: ({ namespace, undo }) => label(namespace, undo),
  },
};

const header = ({ caption }: PlanDraft) => [caption.title, ...captionLines(caption)].map(comment).join('\n');

const stageText = ({ plans }: PlanDraft, ...names: string[]) =>
  names
    .flatMap((name) => STAGES[name] ?? [])
    .map(({ title, commands }) => [comment(title), ...plans.flatMap(commands)].join('\n'))
    .join('\n\n');

/** One block for each stage, so that no single paste goes from warnings to enforcing. */
export const stageSections = ({ plans }: PlanDraft): Section[] =>
  Object.values(STAGES).map(({ title, commands }) => ({ title, code: plans.flatMap(commands).join('\n') }));

function script(draft: PlanDraft): string {
  const cases = Object.keys(STAGES).map((name) => `${name})\n${stageText(draft, name)}\n;;`);
  const usage = '*)\necho "usage: $0 [check|warn|enforce|undo]" >&2\nexit 2\n;;';
  return `#!/bin/sh\n${header(draft)}\n# Run it with check (the default), then warn, then enforce. undo puts the labels back.\nset -eu\n\ncase "\${1:-check}" in\n${[...cases, usage].join('\n')}\nesac\n`;
}

const patches = ({ plans }: PlanDraft, labelsOf: (plan: LabelPlan) => Labels) =>
  plans
    .map(
      (plan) =>
        Object.keys(labelsOf(plan)).length &&
        dump({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: plan.namespace, labels: labelsOf(plan) } }),
    )
    .filter(present);

const bothStages = ({ first, second }: LabelPlan) => ({ ...first, ...second });

const component = (draft: PlanDraft, labelsOf: (plan: LabelPlan) => Labels) =>
  `${header(draft)}\n# Save as pod-security/kustomization.yaml and list that folder under components.\n${dump({
    apiVersion: 'kustomize.config.k8s.io/v1alpha1',
    kind: 'Component',
    patches: patches(draft, labelsOf).map((patch) => ({ patch })),
  })}`;

export const PLAN_FORMATS = {
  commands: {
    name: 'Commands',
    file: 'label-commands.txt',
    write: (draft: PlanDraft) => `${header(draft)}\n\n${stageText(draft, 'check', 'warn', 'enforce')}\n`,
  },
  undo: { name: 'Undo', file: 'undo-commands.txt', write: (draft: PlanDraft) => `${stageText(draft, 'undo')}\n` },
  script: { name: 'Shell script', file: 'pod-security.sh', write: script },
  yaml: {
    name: 'YAML patch',
    file: 'namespace-labels.yaml',
    write: (draft: PlanDraft) =>
      `${header(draft)}\n# Sets both stages at once.\n# kubectl apply --server-side --force-conflicts --field-manager=grantmap -f namespace-labels.yaml\n${patches(draft, bothStages).join('---\n')}`,
  },
  'kustomize-warn': {
    name: 'Kustomize: warn',
    file: 'kustomization.yaml',
    write: (draft: PlanDraft) => component(draft, ({ first }) => first),
  },
  kustomize: {
    name: 'Kustomize: enforce',
    file: 'kustomization.yaml',
    write: (draft: PlanDraft) => component(draft, bothStages),
  },
  markdown: {
    name: 'Markdown',
    file: 'pod-security.md',
    write: (draft: PlanDraft) =>
      [
        toMarkdown(draft.table(), draft.caption),
        ...Object.keys(STAGES).map((name) => `${markdownCode(stageText(draft, name), 'sh')}\n`),
      ].join('\n'),
  },
  csv: { name: 'CSV', file: 'pod-security.csv', write: (draft: PlanDraft) => toCsv(draft.table()) },
};

export type PlanFormat = keyof typeof PLAN_FORMATS;
