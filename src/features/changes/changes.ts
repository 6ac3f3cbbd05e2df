import { holdingJson, unreadCell } from '../../answers/grants';
import { flagParam } from '../../answers/params';
import { permissionJson, permissionLines, permissionsCell } from '../../answers/permissionText';
import { defineQuestion } from '../../answers/question';
import { type Column, Table } from '../../answers/table';
import { sourceRefs } from '../../apiserver/grant';
import { grantsNaming } from '../../apiserver/grantLookups';
import { describeWorkload, workloadsRunningAs } from '../../apiserver/workloads';
import type { Granted } from '../../comparison/granted';
import { amountOf } from '../../comparison/granted';
import type { SubjectChange } from '../../comparison/subjectChanges';
import { markdownCaption, markdownRows } from '../../formats/tables';
import { present } from '../../model/collections';
import { consultApart } from '../../model/gaps';
import { describeRef, type Ref, refKey } from '../../model/ref';
import type { Severity } from '../../model/severity';
import { isAtLeast } from '../../model/severity';
import { type Steps, sortInSteps } from '../../model/steps';
import { canonical } from '../../model/subjects';
import { type Cell, nameCell, refCell } from '../../model/view';
import { sensitivityOf } from '../../sensitive/exposures';
import { DEPLOYER_PARAMS, deploymentOf } from '../deployer/params';
import { predictionOf } from '../deployer/prediction';
import { findingId } from '../findings/acceptance';
import { findingJson } from '../findings/findings';
import { gateOf, isAccepted, type JudgedFinding, withoutRepeats } from '../findings/judged';
import { describePath, stepsCell } from '../paths/paths';
import { adminPathsBySubject } from '../paths/search/search';
import { replayed, replayTable } from '../usage/replay';
import { requestJson } from '../usage/requests';
import { compare, comparisonCaption, replayNote } from './comparison';
import { effectsOf } from './effects';
import { abridgedJson, grantedCell, grantedJson, sensitivityOfGranted } from './grantedText';
import type { ChangesJson } from './json';
import { leftoversOf } from './leftovers';
import { newFindings, newFindingsTable } from './newFindings';
import { pullRequestText, verdictOf } from './pullRequest';
import { sensitiveTable } from './sensitiveChanges';

/** Thirty people who join a group that is bound everywhere gain millions of permissions. */
const MOST_IN_JSON = 50_000;

const UNKNOWN_WAYS = {
  gained: 'may gain permissions',
  lost: 'may lose permissions',
  kept: 'may still have them through this role',
};

/** Clutter, such as a role that nothing uses, is a finding but no risk. */
const isRisk = ({ isOfChange, check, severity }: JudgedFinding) =>
  isOfChange || check === 'policy' || check === 'anonymous-access' || isAtLeast(severity, 'medium');

/** By the gravest gain, and then by the gravest loss. */
const bySensitivity = <T>(steps: Steps, all: T[], gainsAndLosses: (change: T) => number[]): T[] =>
  sortInSteps(steps, all, (change) => {
    const [gained = 0, lost = 0] = gainsAndLosses(change);
    return -(gained * 1e4 + lost);
  });

export const changes = defineQuestion({
  params: { all: flagParam, ...DEPLOYER_PARAMS },
  answer(context, { all, ...deployer }, steps) {
    const { cluster, whatIf } = context;
    const { before, roles, renamed, touched, subjects, sensitive, unknown } = compare(context);
    const ofComparison = steps.once(() => comparisonCaption(context));
    const deployment = deploymentOf(context, deployer);
    const prediction = deployment && predictionOf(context, deployment);
    const caption = {
      ...ofComparison,
      warnings: [...(prediction?.warnings ?? []), ...ofComparison.warnings],
      notes: [...ofComparison.notes, ...(prediction?.notes ?? [])],
    };
    const effects = steps.once((inner) => effectsOf(before, cluster, inner));
    const leftovers = steps.once(() => (whatIf ? [] : leftoversOf(before, cluster, roles)));
    // What is gone has no page to link to.
    const cellOf = (target: Ref): Cell => ({
      ...refCell(target),
      ...(!consultApart(() => cluster.find(target) || grantsNaming(cluster, target).length).value && {
        link: undefined,
      }),
    });
    const ways = adminPathsBySubject(cluster);
    const wayOf = ({ subject }: SubjectChange) => ways.get(refKey(canonical(subject)));
    const wayCell = (change: SubjectChange): Cell => {
      const path = wayOf(change);
      return path
        ? {
            ...stepsCell(path),
            sub: describePath(cluster, path)[0]?.text,
            mentions: path.steps.map(({ target }) => target),
          }
        : { text: '' };
    };
    const keptCell = ({ kept }: SubjectChange): Cell => {
      const cell = grantedCell(cluster, kept, '');
      const through = sourceRefs(kept.map(({ grant }) => grant));
      return kept.length
        ? { ...cell, items: through.map((binding) => nameCell(binding, `Through ${describeRef(binding)}`)) }
        : cell;
    };
    const changeColumn = (title: string, way: 'gained' | 'lost', sign: '+' | '−'): Column<SubjectChange>[] =>
      touched.some((change) => change[way].length)
        ? [
            {
              id: way,
              title,
              cell: (change) => grantedCell(cluster, change[way], sign),
              sort: (change) => amountOf(change[way]),
            },
          ]
        : [];
    const found = newFindings(context);
    const risks = steps.once(() => withoutRepeats(found));
    const lost = (least: Severity = 'info') => gateOf(context, least).lost;
    const replay = replayed(before, cluster);
    const replayJson = (isUnsure: boolean) =>
      replay
        .filter((each) => each.isUnsure === isUnsure)
        .map((each) => ({ user: each.user, ...requestJson(each), because: each.because }));
    const tables = {
      ...(prediction && { refused: prediction.table }),
      risks: newFindingsTable(risks, cellOf),
      replay: replayTable(replay),
      sensitive: sensitiveTable(sensitive, cellOf),
      unknown: new Table('Changes that could not be checked', unknown, [
        { id: 'subject', title: 'Subject', cell: ({ grant }) => cellOf(grant.subject) },
        {
          id: 'change',
          title: 'Change',
          cell: ({ way }) => ({ text: 'unknown', tone: 'unknown', sub: UNKNOWN_WAYS[way] }),
        },
        {
          id: 'why',
          title: 'Why',
          cell: ({ grant, way }) => (way === 'lost' ? unreadCell(grant).text : unreadCell(grant)),
        },
      ]),
      effects: new Table('Side effects', effects, [
        { id: 'what', title: 'What', cell: ({ about, why }) => ({ text: about, sub: why }) },
        { id: 'for', title: 'For', cell: ({ object }) => cellOf(object) },
        { id: 'before', title: 'Before', cell: (effect) => effect.before },
        { id: 'after', title: 'After', cell: (effect) => effect.after },
      ]),
      subjects: new Table(
        'Subjects',
        bySensitivity(steps, touched, ({ gained, lost }) =>
          [gained, lost].map((each) => sensitivityOfGranted(cluster, each)),
        ),
        [
          { id: 'subject', title: 'Subject', cell: ({ subject }) => cellOf(subject) },
          ...changeColumn('Gains', 'gained', '+'),
          ...changeColumn('Loses', 'lost', '−'),
          ...(whatIf ? [{ id: 'keeps', title: 'Still has', cell: keptCell }] : []),
          ...(touched.some(wayOf)
            ? [{ id: 'cluster-admin-afterwards', title: 'Path to cluster-admin afterwards', cell: wayCell }]
            : []),
          {
            id: 'workloads-that-run-as-it',
            title: 'Workloads that run as it',
            cell: ({ subject }) => ({
              text: '',
              items: workloadsRunningAs(cluster, subject).map((each) => nameCell(each.ref, describeWorkload(each))),
            }),
          },
        ],
      ),
      roles: new Table(
        'Roles',
        bySensitivity(steps, roles, ({ gained, lost }) => [gained, lost].map(sensitivityOf)),
        [
          { id: 'role', title: 'Role', cell: ({ role }) => cellOf(role) },
          { id: 'state', title: 'State', cell: ({ state }) => state },
          {
            id: 'gains',
            title: 'Gains',
            cell: ({ gained }) => permissionsCell(gained, false, '+'),
            sort: ({ gained }) => gained.length,
          },
          {
            id: 'loses',
            title: 'Loses',
            cell: ({ lost }) => permissionsCell(lost, false, '−'),
            sort: ({ lost }) => lost.length,
          },
        ],
      ),
      leftovers: new Table('Upgrade leftovers', leftovers, [
        { id: 'default-role', title: 'Default role', cell: ({ role }) => cellOf(role) },
        {
          id: 'only-in',
          title: 'Only in',
          cell: ({ side }) => (side === 'baseline' ? 'the earlier snapshot' : 'this cluster'),
        },
        {
          id: 'left-over',
          title: 'Left over',
          cell: ({ permissions, isWholeRole }) =>
            isWholeRole ? 'the whole role' : permissionLines(permissions, false).join('; '),
        },
      ]),
    };
    const isAbridged =
      !all &&
      subjects.reduce(
        (sum, { gained, lost: gone, kept }) => sum + amountOf(gained) + amountOf(gone) + amountOf(kept),
        0,
      ) > MOST_IN_JSON;
    const toJson = (granted: Granted[]) => (isAbridged ? abridgedJson(cluster, granted) : grantedJson(granted));
    return {
      caption,
      ...tables,
      hasEdits: Boolean(
        whatIf && (whatIf.changes.edits.length || whatIf.changes.manual?.some(({ objects }) => objects.length)),
      ),
      hasManifests: Boolean(whatIf?.hasManifests),
      isAbridged,
      replayNote: replayNote(context),
      verdict: verdictOf(risks, lost()),
      isUndecided: lost().length > 0,
      gate: (least: Severity) => gateOf(context, least),
      pullRequest: (least?: Severity, allowsIncomplete = false) =>
        pullRequestText(context, caption, verdictOf(risks, allowsIncomplete ? [] : lost(least), least), lost(least)),
      markdown: () =>
        [
          markdownCaption(caption),
          ...Object.values(tables).map(
            (table) => table.size && `### ${table.title}\n\n${markdownRows(table.page({ all: true }))}`,
          ),
        ]
          .filter(present)
          .join('\n\n')
          .concat('\n'),
      json: (): ChangesJson => ({
        against: compare(context).against,
        ...(isAbridged && { abridged: true }),
        roles: roles.map(({ role, state, gained, lost }) => ({
          role,
          state,
          gained: gained.map(permissionJson),
          lost: lost.map(permissionJson),
        })),
        subjects: subjects.map(({ subject, gained, lost, kept }) => ({
          subject,
          gained: toJson(gained),
          lost: toJson(lost),
          kept: toJson(kept),
        })),
        findings: found.map(findingJson),
        risks: risks.filter(isRisk).map((risk) => ({
          id: findingId(risk),
          type: risk.check,
          severity: risk.severity,
          objects: risk.objects,
          evidence: risk.evidence,
          accepted: isAccepted(risk),
        })),
        ...(cluster.assumptions.audit && { wouldRefuse: replayJson(false), mayRefuse: replayJson(true) }),
        ...(prediction?.json() ?? { refused: whatIf?.outcome.refused ?? [] }),
        renamed: renamed.map(([from, to]) => ({ from, to })),
        effects,
        leftovers: leftovers.map(({ permissions, ...leftover }) => ({
          ...leftover,
          permissions: permissions.map(permissionJson),
        })),
        unknown: unknown.map(({ grant, way }) => ({ ...holdingJson(grant), way })),
      }),
    };
  },
});

export const changesMarkdown = defineQuestion({
  params: {},
  answer: (context) => ({ text: changes(context).pullRequest() }),
});
