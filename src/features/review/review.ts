import { iamNotes, iamWarnings } from '../../answers/cloud';
import { captionOf, type QueryContext } from '../../answers/context';
import { UNSEEN_GROUPS } from '../../answers/grants';
import { choice, flagParam } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import type { Steps } from '../../model/steps';
import { count } from '../../model/text';
import type { Cell } from '../../model/view';
import { describePeriod } from '../usage/log';
import { documentOf } from './document';
import { headlineOf, summaryOf } from './headline';
import { permissionsOn } from './holdings/permissions';
import { hasChanged } from './holdings/review';
import { WAYS } from './holdings/ways';
import { reviewJson } from './json';
import { memberWarnings } from './memberWarnings';
import { holdsBy } from './peers';
import { reviewedIn } from './reviewed';
import { SCOPE_PARAMS } from './scope';
import { sheetOf } from './sheet';
import { listOfPeople, matrixOf } from './tables';
import { PERMISSION_WORDS, WAY_WORDS } from './words';

/** How many namespaces fit side by side. */
const MOST_COLUMNS = { ofOne: 8, ofAll: 4 };

const notesOn = (
  {
    cluster: {
      hasSccs,
      assumptions: { members, audit },
      snapshot: { iam },
    },
  }: QueryContext,
  isCompared: boolean,
) => [
  'People with the same access share a row, and the riskiest come first. Cluster-wide rights count in every namespace.',
  'Service accounts and the platform’s own components are not listed, but escalation through them counts.',
  'Anyone who can run pods in a namespace, or exec into them, can also read the Secrets that those pods mount.',
  hasSccs &&
    'OpenShift lets people exec only into pods that their SCCs would allow them to create. Escalation takes that into account; the right to exec is listed either way.',
  UNSEEN_GROUPS,
  audit &&
    `Group memberships seen in the audit log ${describePeriod(audit)} count too, even impersonated ones. Some may have ended since.`,
  members?.format === 'aws-auth' &&
    `aws-auth does not show ${iam ? '' : 'EKS access entries, '}the cluster’s creator, or who can assume an IAM role.`,
  members?.mapsAccounts &&
    'aws-auth lets every identity of some AWS accounts log in. They hold what system:authenticated holds.',
  members &&
    isCompared &&
    'The members file also applies to the earlier snapshot, so joining or leaving one of its groups does not show as a change.',
];

/** Which people hold the sensitive permissions, and where. */
export const review = defineQuestion({
  params: { ...SCOPE_PARAMS, changed: flagParam },
  answer(context, params) {
    const { cluster } = context;
    const reviewed = reviewedIn(context, params);
    const { scope, peers, isPartial } = reviewed;
    const summary = summaryOf(reviewed);
    const caption = captionOf(
      context,
      headlineOf(reviewed),
      [summary, ...notesOn(context, Boolean(scope.pair)), ...iamNotes(cluster)],
      [...scope.warnings, ...memberWarnings(context), ...iamWarnings(cluster)],
    );
    const changed = peers.filter(({ areas }) => areas.some(hasChanged));
    const shown = params.changed && scope.pair ? changed : peers;
    const isOfOne = Boolean(params.permission);
    const isMatrix =
      scope.namespaces.length > 0 &&
      !scope.comparison?.vanished.length &&
      scope.namespaces.length <= MOST_COLUMNS[isOfOne ? 'ofOne' : 'ofAll'];
    const table = listOfPeople(cluster, shown, scope.namespaces);
    const occurring = WAYS.filter((way) => peers.some(({ areas }) => areas.some((area) => holdsBy(area, way))));
    const legend: Cell[] = occurring.map((way) => ({
      text: WAY_WORDS[way].label,
      sub: WAY_WORDS[way].meaning,
      tone: WAY_WORDS[way].tone,
    }));
    return {
      caption,
      summary,
      table,
      isMatrix,
      /** The table for a screen. */
      shown: isMatrix ? matrixOf(cluster, shown, scope.namespaces, isOfOne, isPartial ? 'none found' : '–') : table,
      legend,
      changed: scope.pair && changed.reduce((sum, { subjects }) => sum + subjects.length, 0),
      json: () => reviewJson(reviewed),
      html: (writing?: Steps) => documentOf(reviewed, caption, writing),
      csv: (writing?: Steps) => sheetOf(reviewed, writing),
    };
  },
});

/** What the form needs, even while the question in it is a wrong one. */
export const reviewChoices = defineQuestion({
  params: {},
  answer({ cluster }) {
    const { members } = cluster.assumptions;
    return {
      permissions: permissionsOn(cluster).map((id) => ({ id, name: PERMISSION_WORDS[id].title })),
      members: members && `The members file (${members.name}) lists ${count(members.users.length, 'user')}.`,
    };
  },
});

/** The whole review as a file, which takes too long to write unasked. */
export const reviewFile = defineQuestion({
  params: { ...SCOPE_PARAMS, format: choice(['html', 'csv'], 'format') },
  answer(context, { format = 'html', ...params }, steps) {
    const write = steps.once(() => review(context, params))[format];
    return { text: write(steps), date: context.today };
  },
});
