import { anyOf, decideFor, type Outcome } from '../../apiserver/chain';
import type { Cluster } from '../../apiserver/cluster';
import type { Request } from '../../apiserver/match';
import type { Identity } from '../../apiserver/plugins';
import { consultApart } from '../../model/gaps';
import { ref } from '../../model/ref';
import { likelyWord } from '../../model/similar';
import { assumedNamespace, type WorkspaceNotice } from '../../model/snapshot';
import { accountOfUser } from '../../model/subjects';
import { listed } from '../../model/text';
import type { Warning } from '../../model/view';
import { clientOf } from '../../plugins/gardener/clients';
import { policyFor } from '../../plugins/gardener/policy';
import { isKnown, reachedBy } from '../../plugins/gardener/referenceGraph';
import { suggesting } from './nearMisses';
import { askedOf, type RequestParams } from './request';

// What can-i says about the question next to the one that was asked, where a bare "no" would mislead.

/** Its gaps make it "unknown", and stay out of the answer to what was asked. */
export const outcomeOf = (cluster: Cluster, identify: () => Identity, requests: Request[]): Outcome =>
  anyOf(consultApart(() => requests.map((each) => decideFor(cluster, identify, each).trace.authorized)).value);

/** Adds the answer to a warning that offers a subresource, unless that question would be in doubt as well. */
export function withSubresourceAnswer(
  cluster: Cluster,
  identify: () => Identity,
  params: RequestParams,
  warning: Warning,
): Warning {
  const offered = warning.instead?.[0]?.params;
  if (!offered?.subresource) return warning;
  const meant = consultApart(() => askedOf(cluster, { ...params, ...offered })).value;
  if (meant.warnings.length) return warning;
  return { ...warning, text: `${warning.text} For that the answer is ${outcomeOf(cluster, identify, meant.value)}.` };
}

const getsSecrets = ({ verb, group, resource, subresource }: Request) =>
  verb === 'get' && !group && resource === 'secrets' && !subresource;

/** Refusing `get` keeps no Secret from whoever may list or watch it. */
export function listingWarning(cluster: Cluster, identify: () => Identity, requests: Request[]): Warning | undefined {
  const request = requests.find(getsSecrets);
  const verbs = ['list', 'watch'].filter(
    (verb) => request && outcomeOf(cluster, identify, [{ ...request, verb }]) === 'yes',
  );
  if (!verbs.length) return undefined;
  return {
    text: `It can ${listed(verbs)} secrets, which reveals their contents just as get does.`,
    instead: verbs.map((verb) => ({ label: `Ask about ${verb}`, params: { verb } })),
  };
}

/** Manifests without a namespace go where `kubectl apply -n` puts them, and the question may show where that is. */
export function defaultNamespaceWarning(
  notices: WorkspaceNotice[],
  as: string,
  requests: Request[],
): Warning | undefined {
  const assumed = assumedNamespace(notices);
  const asked = accountOfUser(as)?.namespace ?? requests.find(({ namespace }) => namespace)?.namespace;
  if (!assumed || !asked || asked === assumed) return undefined;
  return {
    text: `Objects without a namespace were placed in “${assumed}”. If they are meant for ${asked}, the answer may differ: set the default namespace to ${asked}.`,
  };
}

/** For a name that nearly spells one which leads to a seed client's Seed. */
export function referenceWarning(cluster: Cluster, identity: Identity, request: Request): Warning | undefined {
  const client = clientOf(cluster, identity);
  const kind = client && policyFor(client, request)?.kind;
  const { name, namespace } = request;
  if (!kind || !name) return undefined;
  const { value: names } = consultApart(() =>
    isKnown(cluster, ref(kind, name, namespace))
      ? []
      : reachedBy(cluster, client.seed, kind).flatMap(({ vertex }) =>
          vertex.namespace === namespace ? vertex.name : [],
        ),
  );
  const likely = likelyWord(name, names);
  return likely ? suggesting(`No reference to a ${kind} named “${name}” was found.`, 'name', [likely]) : undefined;
}
