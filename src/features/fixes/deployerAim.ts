import type { QueryContext } from '../../answers/context';
import { parseParams } from '../../answers/params';
import { describeRef, refKey } from '../../model/ref';
import type { Params } from '../../model/view';
import { applyChanges } from '../../whatIf/applyChanges';
import { manifestNames, NOT_ASKED } from '../deployer/deployer';
import { editsOf, groundworkOf, leastRoleOf } from '../deployer/leastRole';
import { deploymentOf, ROLE_PARAMS } from '../deployer/params';
import { describeRefusals } from '../deployer/prediction';
import { reachOf } from '../deployer/reach';
import { describeCause, refusalsOf } from '../deployer/refusals';
import { remarksOn, shortfallsOf } from '../deployer/remarks';
import { adminPathsBySubject } from '../paths/search/search';
import type { Aim } from './aim';
import type { Checked } from './trial';

const MOST_LINES = 10;

/** The role that lets a deployer apply the what-if's manifests, tried by following that apply. */
export function deployerAim(context: QueryContext, given: Params): Aim {
  const params = parseParams(ROLE_PARAMS, given);
  const deployment = deploymentOf(context, params);
  if (!deployment || !context.whatIf) return { fixes: [], otherwise: `${NOT_ASKED}.` };
  const [who, least] = [describeRef(deployment.subject), leastRoleOf(context, deployment, params)];
  const [edits, shortfalls] = [editsOf(least), shortfallsOf(context, deployment, least)];
  if (!edits.length)
    return { fixes: [], otherwise: [`${who} has this role already, or needs none.`, ...shortfalls].join(' ') };
  const title = `Let ${who} apply ${manifestNames(context)}`;
  const refusals = refusalsOf(context, deployment, applyChanges(context.whatIf.original, { title, edits }).cluster);
  const { leadsToAdmin, isGrave, text } = reachOf(context.cluster, least);
  // The check of paths shows the way, unless the deployer has one already.
  const isWayShown = leadsToAdmin && !adminPathsBySubject(context.cluster).has(refKey(deployment.subject));
  const checks: Checked[] = [
    {
      about: 'aim',
      tone: refusals.some(({ outcome }) => outcome === 'no') ? 'bad' : refusals.length ? 'unknown' : 'good',
      text: `With it, ${describeRefusals(refusals, deployment)}.`,
      lines: refusals.length
        ? refusals.slice(0, MOST_LINES).map((each) => `${describeRef(each.object)}: ${describeCause(each)}`)
        : undefined,
    },
    {
      about: 'aim',
      tone: isGrave ? 'bad' : leadsToAdmin === false ? 'info' : 'unknown',
      text: isWayShown ? 'This role amounts to cluster-admin.' : text,
    },
    ...shortfalls.map((each): Checked => ({ about: 'aim', tone: 'warn', text: each })),
  ];
  const kept = groundworkOf(least).length ? ['An undo removes only the deployer’s own roles and bindings.'] : [];
  const remarks = [...remarksOn(context, deployment, least, params), ...kept].join(' ') || undefined;
  return {
    fixes: [{ id: 'deployer', title, make: () => ({ text: remarks, edits }) }],
    otherwise: '',
    checks,
    precedesWhatIf: true,
  };
}
