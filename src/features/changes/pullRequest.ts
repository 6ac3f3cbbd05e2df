import type { QueryContext } from '../../answers/context';
import { permissionLines } from '../../answers/permissionText';
import type { Granted } from '../../comparison/granted';
import { markdownText } from '../../formats/tables';
import { groupBy, present, unique } from '../../model/collections';
import { describeGaps, type Gap } from '../../model/gaps';
import { INSTALLER_REMEDIES } from '../../model/installers';
import { describeRef, type Ref } from '../../model/ref';
import { isAtLeast, type Severity } from '../../model/severity';
import { describeNotice, losesInput, type Notice } from '../../model/snapshot';
import { count, formatNumber, listed } from '../../model/text';
import { type Caption, captionLines } from '../../model/view';
import { describeAcceptance } from '../findings/acceptance';
import { isAccepted, type JudgedFinding, withoutRepeats } from '../findings/judged';
import { compare, describeUnchecked } from './comparison';
import { grantedLines } from './grantedText';
import { newFindings } from './newFindings';

const MOST = { risks: 8, roles: 4, subjects: 4, notes: 6, characters: 220 };

const shortened = (text: string) => (text.length > MOST.characters ? `${text.slice(0, MOST.characters)}…` : text);

function bullets<T>(items: T[], most: number, line: (item: T) => string): string {
  const more = items.length > most ? [`and ${formatNumber(items.length - most)} more`] : [];
  return [...items.slice(0, most).map(line), ...more].map((each) => `- ${each}`).join('\n');
}

const plain = (text: string) => markdownText(shortened(text));

function describeRisks(risks: JudgedFinding[]): string {
  return listed(
    [...groupBy(risks, ({ severity }) => severity)].map(([severity, { length }], at) =>
      at ? `${formatNumber(length)} ${severity}` : count(length, `${severity} risk`),
    ),
    5,
  );
}

const UNDECIDED = 'Undecided: some input could not be checked';

/** Where the input could not be opened at all. Each line of `cause` is one fault. */
export const undecidedText = (cause: string): string =>
  `## ${UNDECIDED}\n\n${bullets(cause.split('\n'), Number.POSITIVE_INFINITY, markdownText)}\n`;

/** `lost` is the input that could have changed it. Without `least`, there is no gate to pass. */
export function verdictOf(risks: JudgedFinding[], lost: Gap[], least?: Severity): string {
  const open = risks.filter((risk) => !isAccepted(risk));
  const found = open.length > 0 && describeRisks(open);
  if (least && open.some(({ severity }) => isAtLeast(severity, least))) return `Blocked: ${found}`;
  const unchecked = lost.every(({ installers }) => installers) && describeUnchecked(lost);
  if (lost.length && found) return `Needs review: ${found}, and ${unchecked || 'some input could not be checked'}`;
  if (lost.length) return unchecked ? `Undecided: ${unchecked}` : UNDECIDED;
  if (least) return `Passed: no risk of ${least} or above${found ? `, but ${found}` : ''}`;
  return found ? `Needs review: ${found}` : risks.length ? 'Only accepted risks' : 'No risky change found';
}

const changeWords = (gained: string[], lost: string[]) =>
  [gained.length && `gains ${listed(gained, 2)}`, lost.length && `loses ${listed(lost, 2)}`].filter(present).join('; ');

/** What keeps the verdict open, and what to do about it. What the change leaves alone is no part of that. */
function uncheckedParts({ cluster, baseline, notices }: QueryContext, lost: Gap[]): (string | false)[] {
  const isChanged = ({ installer, isOnBothSides }: Notice) => installer && !isOnBothSides;
  const unchanged = new Set(cluster.snapshot.notices.flatMap((each) => (each.isOnBothSides && each.digest) || []));
  const now = cluster.snapshot.notices.filter(isChanged);
  const gone = (baseline?.snapshot.notices ?? []).filter(
    (old) => isChanged(old) && !now.some(({ message }) => message === old.message),
  );
  const lines = [
    ...now.map((each) => `New or changed: ${describeNotice(each)}`),
    ...gone.map((each) => `Removed: ${describeNotice(each)}`),
    ...notices
      .filter((each) => losesInput(each) && !each.installer && !unchanged.has(each.digest ?? ''))
      .map(describeNotice),
  ];
  const others = lost.filter(({ installers }) => !installers);
  const remedies = unique(now.flatMap(({ installer }) => (installer ? INSTALLER_REMEDIES[installer] : [])));
  return [
    others.length > 0 && `**Not read:** ${markdownText(describeGaps(others))}.`,
    lines.length > 0 && bullets(lines, MOST.roles, plain),
    others.length < lost.length &&
      `**What to do:** ${remedies.map((each) => `${each} `).join('')}Once you have reviewed it, \`--allow-incomplete\` lets the rest decide.`,
  ];
}

/** The verdict, and as much of the reasons as fits one screen. */
export function pullRequestText(context: QueryContext, caption: Caption, verdict: string, lost: Gap[]): string {
  const { roles, subjects, touched } = compare(context);
  const risks = withoutRepeats(newFindings(context));
  const keeping = touched.filter(({ kept }) => kept.length);
  const linesOf = (all: Granted[]) => grantedLines(context.cluster, all);
  const alike = [...groupBy(subjects, ({ gained, lost: gone }) => changeWords(linesOf(gained), linesOf(gone)))];
  const named = (refs: Ref[]) => listed(refs.map(describeRef), 2);
  const isRemoval = Boolean(context.whatIf?.removed.length);
  const [source, ...notes] = captionLines({
    ...caption,
    warnings: [],
    gaps: caption.gaps.filter(
      ({ cause, isOfBaseline, installers }) => cause !== 'undeclared' && !isOfBaseline && !installers && !lost.length,
    ),
  });
  const unchanged = describeUnchecked(caption.gaps.filter(({ isOnBothSides }) => isOnBothSides));
  return [
    `## ${markdownText(verdict)}`,
    markdownText(`${caption.title}.${unchanged && !lost.length ? ` ${unchanged} (not touched by this change).` : ''}`),
    ...(lost.length ? uncheckedParts(context, lost) : []),
    risks.length &&
      bullets(
        risks,
        MOST.risks,
        (risk) =>
          `**${isAccepted(risk) ? 'accepted' : risk.severity}** ${markdownText(risk.rule.title)}: ${plain(`${describeRef(risk.objects[0] as Ref)}. ${risk.evidence}`)}${risk.acceptance ? ` ${plain(describeAcceptance(risk.acceptance))}` : ''}`,
      ),
    roles.length &&
      `**Roles**\n${bullets(roles, MOST.roles, ({ role, state, gained, lost: gone }) => plain(`${describeRef(role)} (${state}) ${changeWords(permissionLines(gained, false), permissionLines(gone, false))}`))}`,
    alike.length &&
      `**Subjects**\n${bullets(alike, MOST.subjects, ([change, same]) => plain(`${named(same.map(({ subject }) => subject))}: ${change}`))}`,
    isRemoval &&
      keeping.length &&
      plain(
        `${count(keeping.length, 'subject keeps', 'subjects keep')} some of it through other bindings: ${named(keeping.map(({ subject }) => subject))}.`,
      ),
    isRemoval && 'With the same options, grantmap fix --format script writes the commands and their undo.',
    bullets(
      [
        ...caption.warnings.map(({ text }) => text),
        `${source}. grantmap diff -o markdown --all has every change.`,
        ...notes,
      ],
      MOST.notes,
      plain,
    ),
  ]
    .filter(present)
    .join('\n\n')
    .concat('\n');
}
