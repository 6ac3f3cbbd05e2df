import { unique } from '../../model/collections';
import { RBAC_KINDS } from '../../model/kinds';
import type { Level } from '../../model/level';
import type { Rule } from '../../model/objects';
import { ref } from '../../model/ref';
import { phrase } from './pastedText';
import type { EscalationRefusal, Refusal, RequestRefusal } from './refusal';
import { appliedAfter, leadOf, namespaceAround, reasonOf, type Surroundings, targetOf } from './surroundings';

// The messages as the API server words them. A value may have lost its quotes to a shell, or had them doubled by CSV.

export interface Form {
  pattern: RegExp;
  read(parts: Record<string, string | undefined>, around: Surroundings): Refusal;
}

const QUOTE = `["']{1,2}`;
const WORD = String.raw`[\w.:/*-]`;
const word = (name: string) => `(?<${name}>${QUOTE}(?:${WORD}|\\s){0,320}?${QUOTE}|${WORD}{1,320}?)`;
const USER = String.raw`(?<user>${QUOTE}(?:(?![Uu]ser ["']).){0,512}?${QUOTE}|[^\s"']{1,320}?)`;

const unquoted = (value = '') => value.replace(/^["']{1,2}|["']{1,2}$/g, '');
/** No API word or namespace holds a space, so any is from wrapping. */
const plain = (value?: string) => unquoted(value).replace(/\s/g, '');

function nameOf(value?: string): string {
  const name = unquoted(value).replace(/\\+/g, '\\');
  return name.startsWith('system:') ? name.replace(/\s/g, '') : name;
}

const quotedIn = (list = '') => Array.from(list.matchAll(/"([^"]*)"/g), ([, value = '']) => value);
const wordsIn = (list = '') => (list.includes('"') ? quotedIn(list) : list.split(' ').filter(Boolean));

/** A namespace without quotes ends with its line, which joining the lines hides. */
const SCOPE = `(?:at the cluster scope|in the cluster|in (?:the namespace|project) (?:${QUOTE}(?<namespace>[a-z0-9\\s-]{1,70})${QUOTE}|(?<=\\s)(?=[a-z0-9])(?<unquoted>)))`;

const INFORMER = phrase(String.raw`[Rr]eflector|[Ii]nformer|ailed to watch|ailed to list (?:\*|\S{1,80}, Kind=)`);
const MISSING_ROLE = phrase(String.raw`(cluster)?role\.rbac\.authorization\.k8s\.io "([^"]{1,300})" not found`, 'g');
const OF_RBAC = phrase(String.raw`^: RBAC: \[?(?:[\w.]{1,50} "[^"]{1,300}" not found,? )+`);
const SCOPES = phrase(String.raw`^: scopes \[([^\]]{1,500})\] prevent this action`);
const OVERRULED = phrase(String.raw`^: [\w\s]{0,40}\[denied by`);

function refusedRequest(
  { user, verb, namespace, unquoted: isBare }: Record<string, string | undefined>,
  target: Omit<RequestRefusal['request'], 'verb'>,
  around: Surroundings,
): RequestRefusal {
  const { before, after, linesAfter } = around;
  const bare = isBare === undefined ? undefined : /^[a-z0-9-]+/.exec(linesAfter[0] ?? '')?.[0];
  const request = { verb: plain(verb), ...target, namespace: plain(namespace ?? bare) || undefined };
  const name = target.path === undefined ? leadOf(around)?.name : undefined;
  return {
    form: 'request',
    user: nameOf(user),
    request,
    names: name ? [name] : [],
    isInformer: ['list', 'watch'].includes(request.verb) && INFORMER.test(before.slice(-320)),
    missingRoles: Array.from((OF_RBAC.exec(after)?.[0] ?? '').matchAll(MISSING_ROLE), ([, wide, role = '']) =>
      wide ? ref('ClusterRole', role) : ref('Role', role, request.namespace),
    ),
    scopes: SCOPES.exec(after)?.[1]?.split(' '),
    isOverruled: OVERRULED.test(after),
  };
}

function splitResource(spelled: string) {
  const [resource = '', ...rest] = spelled.split('/');
  return { resource, subresource: rest.join('/') || undefined };
}

const RULE = /\{((?: ?\w{1,20}: ?\[[^\]]{0,4000}\],?){2,5})\}/g;
const RULE_FIELDS = ['apiGroups', 'resources', 'resourceNames', 'nonResourceURLs', 'verbs'] as const;
const RULES = String.raw`(?<rules>(?:(?:\\{1,8}n|\s|\[|PolicyRule){0,6}\{(?: \w{1,20}: \[[^\]]{0,4000}\],?){2,5}\})*)`;

const BROKEN_RULE = /^(?:\\{1,8}n|\s){0,6}(?:\{(?:[AN]|$)|\.\.\.|…)/;

function rulesIn(text = ''): Rule[] {
  return Array.from(text.matchAll(RULE), ([, body = '']) => {
    const fields = RULE_FIELDS.flatMap((field) => {
      const list = new RegExp(`\\b${field}: ?\\[([^\\]]*)\\]`, 'i').exec(body)?.[1];
      if (list === undefined) return [];
      const values = list.trim() ? wordsIn(list) : [''];
      return [[field, field === 'resourceNames' ? values : values.map(plain)]];
    });
    return Object.fromEntries(fields) as Rule;
  });
}

function escalation({ user, groups, rules }: Record<string, string | undefined>, around: Surroundings): Refusal {
  const lead = leadOf(around);
  const resource = /(?:cluster)?role(?:binding)?(?=s\.rbac|s$)/.exec(lead?.resource ?? '')?.[0];
  const kind = RBAC_KINDS.find((each) => each.toLowerCase() === resource) as EscalationRefusal['kind'];
  return {
    form: 'escalation',
    user: nameOf(user),
    groups: wordsIn(groups).map(nameOf),
    kind,
    name: lead?.name,
    rules: rulesIn(rules),
    isCut: BROKEN_RULE.test(around.after),
    namespace: kind?.startsWith('Cluster') ? undefined : namespaceAround(around, lead?.name),
  };
}

function ofAdmission(around: Surroundings, target = targetOf(around)) {
  return { target, namespace: namespaceAround(around, target?.name), reason: reasonOf(around) };
}

const VIOLATION = String.raw`[\w\s!=-]{1,50}\((?:[^()]|\([^()]{0,200}\)){0,2000}\)`;
const CONTAINERS = phrase('containers? ((?:"[a-z0-9-]{1,63}"(?:, )?)+)', 'g');
const LEVEL = `["']{0,2}(?<level>baseline|restricted):(?<version>latest|v1\\.\\d{1,3})["']{0,2}`;

const OLDER_VERBS = 'get|list|watch|create|update|patch|deletecollection|delete|proxy|impersonate|bind|escalate|use';

export const FORMS: Form[] = [
  {
    pattern: phrase(
      `User ${USER} cannot (?<verb>[\\w:*-]{1,80}?) resource(?=["'\\s]) ${word('resource')} (?<hasGroup>in API group ${word('group')}?? )?${SCOPE}`,
      'g',
    ),
    read: (parts, around) =>
      refusedRequest(
        parts,
        { group: parts.hasGroup && plain(parts.group), ...splitResource(plain(parts.resource)) },
        around,
      ),
  },
  {
    pattern: phrase(
      `User ${USER} cannot (?<verb>${OLDER_VERBS}) (?:all\\s)?(?! resource["'\\s])(?<resource>[a-z][a-z0-9./-]{1,200}?) ${SCOPE}`,
      'g',
    ),
    read(parts, around) {
      const { resource: qualified, subresource } = splitResource(parts.resource ?? '');
      const [resource, ...group] = qualified.split('.');
      return refusedRequest(parts, { group: group.join('.') || undefined, resource, subresource }, around);
    },
  },
  {
    pattern: phrase(`User ${USER} cannot (?<verb>[a-z]{1,10}?) path (?<path>${QUOTE}/[^"']{0,500}${QUOTE}|(?=/))`, 'g'),
    read: (parts, around) =>
      refusedRequest(parts, { path: plain(parts.path) || /^\S+/.exec(around.linesAfter[0] ?? '')?.[0] }, around),
  },
  {
    // A kubelet asks the API server about its own callers.
    pattern: phrase(
      String.raw`Forbidden \(user=(?<user>[^,]{1,320}), verb=(?<verb>[a-z]{1,10}), resource=nodes, subresource(?:=|\(s\)=\[)(?<subresource>[a-z]{1,20})[a-z\s]{0,40}\]?\)`,
      'g',
    ),
    read: (parts, around) =>
      refusedRequest(parts, { group: '', resource: 'nodes', subresource: parts.subresource }, around),
  },
  {
    pattern: phrase(
      String.raw`user ${USER} \(groups=\[(?<groups>[^\]]{0,20000})\]\) is attempting to grant RBAC permissions not currently held:?${RULES}`,
      'g',
    ),
    read: escalation,
  },
  {
    pattern: phrase(
      String.raw`attempt to grant extra privileges: ${RULES}\] user=&\{(?<user>\S{1,320})\s[\w-]{0,64} \[(?<groups>[^\]]{0,20000})\]`,
      'g',
    ),
    read: escalation,
  },
  {
    pattern: phrase(
      `(?:(?<warning>would violate)|violates) PodSecurity ${LEVEL}(?:: (?<reason>${VIOLATION}(?:, ${VIOLATION}){0,30}))?`,
      'g',
    ),
    read: ({ warning, level, version = '', reason = '' }, around) => ({
      form: 'podSecurity',
      ...ofAdmission(around, targetOf(around) ?? (warning ? appliedAfter(around) : undefined)),
      reason: reason || undefined,
      level: level as Level,
      version,
      isWarning: Boolean(warning),
      containers: unique([...reason.matchAll(CONTAINERS)].flatMap(([, list]) => quotedIn(list))).sort(),
    }),
  },
  {
    pattern: phrase(
      `existing pods in namespace ${word('namespace')} violate the new PodSecurity enforce level ${LEVEL}`,
      'g',
    ),
    read: ({ namespace, level, version = '' }) => ({
      form: 'podSecurity',
      namespace: plain(namespace),
      level: level as Level,
      version,
      isWarning: true,
      containers: [],
    }),
  },
  {
    pattern: phrase(
      'unable to validate against any security context constraint|no providers available to validate pod request|failed to retrieve the required SCC',
      'g',
    ),
    read: (_, around) => ({
      form: 'scc',
      ...ofAdmission(around),
      // It lists every SCC of the cluster, and the answer tries them again.
      reason: undefined,
      isExec: phrase('exceeds your permissions').test(around.before.slice(-400)),
    }),
  },
  {
    pattern: phrase(
      `ValidatingAdmissionPolicy ${word('policy')} (?:with binding ${word('binding')} )?denied request:? `,
      'g',
    ),
    read: ({ policy, binding }, around) => ({
      form: 'policy',
      ...ofAdmission(around),
      policy: plain(policy),
      binding: plain(binding) || undefined,
    }),
  },
  {
    pattern: phrase(
      `admission webhook ${word('denying')} denied the request(?: without explanation|:)? |failed calling (?:admission )?webhook ${word('unreachable')}: `,
      'g',
    ),
    read: ({ denying, unreachable }, around) => ({
      form: 'webhook',
      ...ofAdmission(around),
      webhook: plain(denying ?? unreachable),
      isUnreachable: !denying,
    }),
  },
  {
    pattern: phrase(`cannot delete seed ${word('seed')} since it is still used by shoot`, 'g'),
    read: ({ seed }) => ({ form: 'seedInUse', seed: plain(seed) }),
  },
];

/** What to show to someone whose text has none of them. */
export const EXAMPLES = [
  ['RBAC', 'User "jane" cannot list resource "pods" in API group "" in the namespace "shop"'],
  ['RBAC, for a URL', 'User "jane" cannot get path "/metrics"'],
  ['Escalation prevention', 'user "jane" (groups=[…]) is attempting to grant RBAC permissions not currently held: …'],
  ['Pod Security', 'pods "web-0" is forbidden: violates PodSecurity "restricted:latest": …'],
  ['OpenShift’s SCCs', 'pods "web-0" is forbidden: unable to validate against any security context constraint: …'],
  ['An admission policy', "ValidatingAdmissionPolicy 'images' with binding 'images' denied request: …"],
  ['A webhook', 'admission webhook "check.example.com" denied the request: …'],
  [
    'Gardener',
    'User "gardener.cloud:system:seed:eu" cannot get resource "secrets" in API group "" at the cluster scope',
  ],
] as const;
