import type { Rule } from '../../model/objects';
import { count, listed } from '../../model/text';
import { RBAC_GROUP } from '../../model/wellKnown';
import { EVERYTHING, type Request } from '../rbac/match';
import { covers, permissionsOf } from '../rbac/permissions';

const NOTABLE: [string, Request[]][] = [
  ['read Secrets', ['get', 'list', 'watch'].map((verb) => ({ verb, resource: 'secrets' }))],
  [
    'run pods',
    [
      { verb: 'create', resource: 'pods' },
      { verb: 'create', group: 'apps', resource: 'deployments' },
    ],
  ],
  ['exec into pods', ['create', 'get'].map((verb) => ({ verb, resource: 'pods', subresource: 'exec' }))],
  ['bind roles', ['roles', 'clusterroles'].map((resource) => ({ verb: 'bind', group: RBAC_GROUP, resource }))],
  ['impersonate', ['users', 'serviceaccounts'].map((resource) => ({ verb: 'impersonate', resource }))],
];

/** What some rules amount to, in a few words, and whether a reviewer should worry. */
export function reachOf(rules: Rule[]): { words: string; isSensitive: boolean } {
  if (covers(rules, EVERYTHING)) return { words: 'every permission', isSensitive: true };
  const notable = NOTABLE.filter(([, requests]) => requests.some((request) => covers(rules, request))).map(
    ([words]) => words,
  );
  const amount = count(permissionsOf(rules).length, 'permission');
  return {
    words: notable.length ? `${amount}, enough to ${listed(notable, 5)}` : amount,
    isSensitive: notable.length > 0,
  };
}
