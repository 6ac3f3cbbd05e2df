import { choice, type Hide, nameParam, textParam, type ValuesOf } from '../../answers/params';
import type { Cluster } from '../../apiserver/cluster';
import { canCarryName, describeScope, describeTarget, type Request } from '../../apiserver/match';
import { placed } from '../../apiserver/resources';
import { present } from '../../model/collections';
import { InputError } from '../../model/errors';
import { listed } from '../../model/text';
import type { Warning } from '../../model/view';
import { resolveResource, subresourcesOf } from '../../plugins/rbac/resolveResource';
import { RISKS, type RiskId } from '../../sensitive/direct';
import { requestsOf } from '../../sensitive/indirect';
import { readNamespace, readVerbs, resourceWarnings, type Understood } from './nearMisses';

/** A ready-made question that has no requests: it asks what anonymous callers hold. */
export const ANONYMOUS_PRESET = 'anonymous';

/** Resolves a word while its real name can still be told from its singular or its short name. */
const hideResource: Hide = (spelled, { standIns, real }, { verb }) => {
  if (spelled.startsWith('/')) return standIns.url(spelled);
  const [word = '', ...rest] = spelled.split('/');
  const { group, resource, isKnown } = resolveResource(real, word, verb);
  const [hiddenGroup, hiddenResource] = [standIns.apiWord(group), standIns.apiWord(resource)];
  const isPublic = isKnown && hiddenGroup === group && hiddenResource === resource;
  const target = isPublic ? word : isKnown || word.includes('.') ? `${hiddenResource}.${hiddenGroup}` : hiddenResource;
  const tail = rest.join('/');
  if (!tail) return target;
  return `${target}/${subresourcesOf(real, group, resource).includes(tail) ? standIns.apiWord(tail) : standIns.name(tail)}`;
};

export const REQUEST_PARAMS = {
  preset: choice([...(Object.keys(RISKS) as RiskId[]), ANONYMOUS_PRESET], 'ready-made question'),
  verb: textParam((verbs, { standIns }) => verbs.replace(/[^,\s]+/g, (verb) => standIns.apiWord(verb))),
  resource: textParam(hideResource),
  subresource: textParam((word, { standIns }) => standIns.apiWord(word)),
  name: nameParam,
  namespace: textParam((typed, { standIns, real }) =>
    (readNamespace(real, typed).value ?? '').replace(/[^,\s]+/g, (each) => standIns.name(each)),
  ),
};

export type RequestParams = ValuesOf<typeof REQUEST_PARAMS>;

/** What was asked, as requests of which any one is enough. */
export interface Asked extends Understood<Request[]> {
  /** Such as "get secrets in shop". */
  asks: string;
  /** The same for a headline, without the detail of a ready-made question. */
  brief: string;
}

const unused = (word: string | false | undefined, why: string): Warning[] =>
  word ? [{ text: `“${word}” is not used: ${why}.` }] : [];

type Target = Omit<Request, 'verb'>;

/** Reads RESOURCE[.GROUP][/NAME] as kubectl does, but takes a word after the slash for a subresource if it is one. */
function readTarget(cluster: Cluster, params: RequestParams, spelled: string): Understood<Target> {
  if (spelled.startsWith('/')) {
    if (params.subresource) throw new InputError('A non-resource URL has no subresource.');
    return { value: { path: spelled }, notes: [], warnings: unused(params.name, 'a URL has no object name') };
  }
  const [word = '', ...rest] = spelled.split('/');
  const tail = rest.join('/') || undefined;
  const resolved = resolveResource(cluster, word, params.verb);
  const { group, resource } = resolved;
  const subresources = subresourcesOf(cluster, group, resource);
  const isSubresource = !params.subresource && tail !== undefined && subresources.includes(tail);
  const target = {
    group,
    resource,
    subresource: isSubresource ? tail : params.subresource,
    name: params.name ?? (isSubresource ? undefined : tail),
  };
  const second = !isSubresource && tail !== target.name && tail;
  const warnings = resourceWarnings(word, resolved, target, subresources);
  return { value: target, notes: [], warnings: [...warnings, ...unused(second, `the name is ${target.name}`)] };
}

function typed(cluster: Cluster, params: RequestParams): Asked {
  if (!params.verb || !params.resource)
    throw new InputError('A question needs a verb and a resource, such as: get secrets.');
  const target = readTarget(cluster, params, params.resource);
  const { group = '', resource = '', subresource, path } = target.value;
  const subresources = subresource ? [] : subresourcesOf(cluster, group, resource);
  const verbs = readVerbs(cluster, params.verb, path ? undefined : { resource, subresources });
  const asks = `${listed(verbs.value, 8, 'or')} ${describeTarget(target.value)}`;
  return {
    value: verbs.value.map((verb) => ({ verb, ...target.value })),
    asks,
    brief: asks,
    notes: verbs.notes,
    warnings: [...verbs.warnings, ...target.warnings],
  };
}

function readyMade(cluster: Cluster, risk: RiskId, { name, subresource, verb, resource }: RequestParams): Asked {
  const { ability, detail } = RISKS[risk];
  const value = requestsOf(cluster, risk).map((request) => ({
    ...request,
    name: request.name ?? (canCarryName(request) ? name : undefined),
  }));
  const covers = `“${ability}” has its own verbs and resources`;
  return {
    value,
    asks: `${ability} (${detail})`,
    brief: ability,
    notes: [`“${ability}” here means: ${detail}.`],
    warnings: [
      ...[verb, resource, subresource].flatMap((word) => unused(word, covers)),
      ...unused(!value.some((each) => each.name === name) && name, 'this question cannot be limited to that name'),
    ],
  };
}

/** A typed question, or else a ready-made one: reading Secrets, where nothing is asked. */
export function askedOf(cluster: Cluster, params: RequestParams): Asked {
  if (params.preset === ANONYMOUS_PRESET)
    throw new InputError('Anonymous requests have no user. Ask with a verb and a resource, such as: get secrets.');
  const isTyped = !params.preset && (params.verb || params.resource);
  const asked = isTyped ? typed(cluster, params) : readyMade(cluster, params.preset ?? 'secrets', params);
  const namespace = readNamespace(cluster, params.namespace);
  const requests = asked.value.map((each) =>
    placed(cluster, { ...each, namespace: each.namespace ?? namespace.value }),
  );
  const [named, inside] = [
    requests.find((each) => each.name)?.name,
    requests.find((each) => each.namespace)?.namespace,
  ];
  const isIgnored = !requests.some((each) => each.namespace === namespace.value) && namespace.value;
  const where = `${named ? ` named ${named}` : ''}${requests[0]?.path ? '' : ` ${describeScope(inside)}`}`;
  const whyIgnored = inside
    ? `this question is always about ${inside}`
    : `${requests[0]?.path ? 'a URL' : 'this resource'} is not in a namespace, so RoleBindings do not apply to it`;
  return {
    value: requests,
    asks: asked.asks + where,
    brief: asked.brief + where,
    notes: [
      ...asked.notes,
      ...namespace.notes,
      requests.some((each) => each.name && !canCarryName(each)) &&
        'A rule with resourceNames never allows an ordinary create, only a server-side apply.',
    ].filter(present),
    warnings: [
      ...asked.warnings,
      ...(isIgnored
        ? unused(isIgnored, whyIgnored)
        : namespace.value
          ? namespace.warnings
          : readNamespace(cluster, inside).warnings),
    ],
  };
}
