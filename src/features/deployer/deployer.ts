import { captionOf, type QueryContext } from '../../answers/context';
import { defineQuestion } from '../../answers/question';
import { isPerson } from '../../apiserver/identity';
import { principalsOf } from '../../apiserver/principals';
import { manifestOf } from '../../formats/asStored';
import { comment } from '../../formats/shell';
import { present, sortBy } from '../../model/collections';
import { consultApart } from '../../model/gaps';
import { describeRef, fullName } from '../../model/ref';
import { listed } from '../../model/text';
import { isBuiltInSubject } from '../../plugins/rbac/builtIn';
import type { DeployerJson } from './json';
import { leastRoleOf, objectsOf } from './leastRole';
import { DEPLOYER_PARAMS, deploymentOf, ROLE_PARAMS } from './params';
import { predictionOf, refusalsTable, subjectWarnings, UNSEEN_GROUPS } from './prediction';
import { reachOf } from './reach';
import { remarksOn, shortfallsOf } from './remarks';
import { pruneHint, roleYaml } from './roleYaml';

const MOST_OFFERED = 1000;

export const NOT_ASKED = 'Open manifests, and name who applies them';

export const manifestNames = ({ whatIf }: QueryContext): string =>
  listed((whatIf?.manifests ?? []).map(({ source }) => (source.hiddenWith ? 'the manifests' : source.name)));

/** What the page needs before anyone is named. */
export const deployerChoices = defineQuestion({
  params: {},
  answer(context) {
    const cluster = context.whatIf?.original ?? context.cluster;
    const subjects = consultApart(() =>
      principalsOf(cluster)
        .principals.map(({ subject }) => subject)
        .filter((each) => each.kind !== 'Group' && !isBuiltInSubject(cluster, each)),
    ).value;
    const offered = context.whatIf?.hasManifests ? subjects.map(fullName) : [];
    return { manifests: manifestNames(context), deployers: sortBy(offered, (name) => name).slice(0, MOST_OFFERED) };
  },
});

/** Which of a what-if's manifests a deployer would be refused. */
export const deployerRefusals = defineQuestion({
  params: DEPLOYER_PARAMS,
  answer(context, params) {
    const deployment = deploymentOf(context, params);
    if (!deployment) return { caption: captionOf(context, NOT_ASKED), table: refusalsTable(NOT_ASKED, []) };
    const { title, table } = predictionOf(context, deployment);
    const note =
      'This counts authorization, escalation prevention and the order of the objects. Webhooks may refuse more.';
    return {
      caption: captionOf(
        context,
        title,
        [note, isPerson(deployment.subject) && UNSEEN_GROUPS],
        subjectWarnings(context, deployment),
      ),
      table,
      release: deployment.release,
    };
  },
});

/** The least roles and bindings with which a deployer can apply a what-if's manifests. */
export const deployerRole = defineQuestion({
  params: ROLE_PARAMS,
  answer(context, params) {
    const deployment = deploymentOf(context, params);
    if (!deployment) {
      const json = (): DeployerJson => ({ refused: [], mayBeRefused: [], items: [], leadsToAdmin: null });
      return { caption: captionOf(context, NOT_ASKED), yaml: '', objects: '', json };
    }
    const least = leastRoleOf(context, deployment, params);
    const reach = reachOf(context.cluster, least);
    const title = `What ${describeRef(deployment.subject)} needs to apply ${manifestNames(context)}`;
    const [shortfalls, remarks] = [
      shortfallsOf(context, deployment, least),
      remarksOn(context, deployment, least, params),
    ];
    const prediction = predictionOf(context, deployment);
    const warnings = [reach.isGrave && reach.text, ...shortfalls].filter(present).map((text) => ({ text }));
    const objects = roleYaml(least);
    const heading = [
      `${title}, for a first install and for updates.`,
      least.scopes.length ? reach.text : 'It needs nothing that it does not hold already.',
      ...shortfalls,
      ...remarks,
      ...(params.prune && !deployment.release ? pruneHint(deployment) : []),
    ];
    return {
      caption: captionOf(context, title, remarks, [...subjectWarnings(context, deployment), ...warnings]),
      yaml: `${heading.map(comment).join('\n')}\n${objects}`,
      /** The YAML without its heading. */
      objects,
      json: (): DeployerJson => ({
        ...prediction.json(),
        items: objectsOf(least).map(manifestOf),
        leadsToAdmin: reach.leadsToAdmin ?? null,
      }),
    };
  },
});
