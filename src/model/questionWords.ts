/** A word of a question line. One in quotes is always a name, and never a keyword or an option. */
export interface Word {
  text: string;
  isQuoted: boolean;
}

const QUOTED = /"((?:[^"\\]|\\.)*)"|'([^']*)'|“([^”]*)”/gs;
const OPENS = String.raw`(?<=^|[\s=,/])`;
/** A quote opens only where a name can start, so that o'brien needs none. A comma carries a list over a space. */
const WORD = new RegExp(String.raw`(?:${OPENS}(?:${QUOTED.source})|,\s*|\S)+`, 'gs');
const PART = new RegExp(String.raw`${OPENS}(?:${QUOTED.source})|(,)\s*|${OPENS}(["'“])`, 'gs');

/** None where a quote is not closed. */
export function splitWords(line: string): Word[] | undefined {
  let isClosed = true;
  const words = (line.replace(/\s*\?\s*$/, '').match(WORD) ?? []).map((typed) => {
    const text = typed.replace(PART, (_, double?: string, single?: string, curly?: string, comma?: string) => {
      const inner = double?.replace(/\\(["\\n])/g, (__, each) => (each === 'n' ? '\n' : each)) ?? single ?? curly;
      if (inner === undefined && !comma) isClosed = false;
      return inner ?? ',';
    });
    return { text, isQuoted: /^["'“]/.test(typed) };
  });
  return isClosed ? words : undefined;
}

export const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;

/** The `groups` of an address. A name with a comma, a space or an equals sign is in quotes. */
export const joinGroups = (groups: string[]): string =>
  groups.map((name) => (/^[^,\s"=]+$/.test(name) ? name : `"${name.replace(/["\\]/g, '\\$&')}"`)).join(',');

/** How the line says each ready-made question. None is also a verb and a resource, which keep kubectl's meaning. */
export const PRESET_PHRASES: Record<string, string> = {
  secrets: 'read secrets',
  exec: 'exec into pods',
  pods: 'run pods',
  tokens: 'create tokens',
  impersonate: 'impersonate anyone',
  rbac: 'change RBAC',
  'change-pods': 'change running pods',
  escalate: 'bind or escalate roles',
  certificates: 'approve any certificates',
  seeds: 'remove seeds',
  groups: 'change group members',
  'change-sccs': 'change SCCs',
  admission: 'change admission',
  controllers: 'use a controller',
  nodes: 'run code on nodes',
  'aws-auth': 'change aws-auth',
  logins: 'forge logins',
  'shoot-admin': 'administer shoots',
  apis: 'change APIs',
  policy: 'do what the policy calls sensitive',
  'write-secrets': 'write secrets',
  labels: 'relabel namespaces',
  volumes: 'create volumes',
  destroy: 'destroy namespaces or nodes or volumes',
  identities: 'request new identities',
  sccs: 'use any SCC',
  anonymous: 'open to anonymous',
};

/** Enough to tell a user from a verb. The cluster's rules can add more. */
export const USUAL_VERBS = [
  ...'get list watch create update patch delete deletecollection use bind escalate impersonate approve sign'.split(' '),
  ...'read write view edit change exec run post put *'.split(' '),
];
