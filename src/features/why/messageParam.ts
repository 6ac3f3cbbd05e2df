import { type Hiding, textParam } from '../../answers/params';
import { hideScope } from '../../hiding/hideScope';
import { consultApart } from '../../model/gaps';
import type { Rule } from '../../model/objects';
import { workloadsMeant } from './findWorkloads';
import { readRefusals } from './readRefusals';
import { type Refusal, SEED_RESTRICTION_WEBHOOK, type Target } from './refusal';
import { withGroup } from './requests';
import { NO_REASON, spellRefusals } from './spell';

/** A pod's name starts with its workload's, which a stand-in would not show. So the workload is looked up first. */
function hideTarget(target: Target, namespace: string | undefined, { standIns, real }: Hiding): Target {
  const [owner] = consultApart(() => workloadsMeant(real, { target, namespace })).value;
  if (target.kind === 'Pod' && owner && owner.ref.kind !== 'Pod')
    return { ...target, name: `${standIns.name(owner.ref.name)}-` };
  return { ...target, name: target.name.replace(/^.*[^-]/s, (name) => standIns.name(owner?.ref.name ?? name)) };
}

function hideRefusal(refusal: Refusal, hiding: Hiding): Refusal {
  const { standIns, real } = hiding;
  const name = (each: string) => standIns.name(each);
  const word = (each: string) => standIns.apiWord(each);
  const url = (each: string) => standIns.url(each);
  if (refusal.form === 'unread') return { ...refusal, reason: undefined };
  if (refusal.form === 'seedInUse') return { ...refusal, seed: name(refusal.seed) };
  if (refusal.form === 'request') {
    const { verb, group, resource, subresource, namespace, path } = withGroup(real, refusal.request);
    return {
      ...refusal,
      user: name(refusal.user),
      request: {
        verb: word(verb),
        group: group && word(group),
        resource: resource && word(resource),
        subresource: subresource && word(subresource),
        namespace: namespace && name(namespace),
        path: path && url(path),
      },
      names: refusal.names.map(name),
      missingRoles: refusal.missingRoles.map((each) => standIns.ref(each)),
      scopes: refusal.scopes?.map((scope) => hideScope(scope, standIns)),
    };
  }
  const namespace = refusal.namespace && name(refusal.namespace);
  if (refusal.form === 'escalation') {
    const hideRule = (rule: Rule): Rule => ({
      apiGroups: rule.apiGroups?.map(word),
      resources: rule.resources?.map(word),
      resourceNames: rule.resourceNames?.map(name),
      nonResourceURLs: rule.nonResourceURLs?.map(url),
      verbs: rule.verbs?.map(word),
    });
    const { user, groups, name: own, rules } = refusal;
    const hidden = { user: name(user), groups: groups.map(name), name: own && name(own), rules: rules.map(hideRule) };
    return { ...refusal, ...hidden, namespace };
  }
  const placed = { namespace, target: refusal.target && hideTarget(refusal.target, refusal.namespace, hiding) };
  switch (refusal.form) {
    case 'podSecurity':
      return { ...refusal, ...placed, containers: refusal.containers.map(name).sort() };
    case 'scc':
      return { ...refusal, ...placed };
    case 'policy':
      return { ...refusal, ...placed, policy: name(refusal.policy), binding: refusal.binding && name(refusal.binding) };
    case 'webhook': {
      const { webhook } = refusal;
      return { ...refusal, ...placed, webhook: webhook === SEED_RESTRICTION_WEBHOOK ? webhook : name(webhook) };
    }
  }
}

/** Pasted text can hold any name anywhere. While names are hidden, only what was understood of it is passed on. */
export const MESSAGE_PARAM = textParam(
  (text, hiding) =>
    spellRefusals(readRefusals(text).map(({ refusal, times }) => ({ refusal: hideRefusal(refusal, hiding), times }))) ||
    NO_REASON,
);
