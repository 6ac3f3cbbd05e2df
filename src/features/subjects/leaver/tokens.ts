import type { Cluster } from '../../../apiserver/cluster';
import { principalOf, principalsOf } from '../../../apiserver/principals';
import { callersByUser, joinSeen } from '../../../model/audit';
import { firstOf, groupBy, sortBy, uniqueBy } from '../../../model/collections';
import { describeRef, isSubject, type Ref, refKey } from '../../../model/ref';
import { account, group, user } from '../../../model/subjects';
import { formatTime } from '../../../model/text';
import type { Leaver } from '../../../whatIf/leaving/leaver';
import { type Foothold, footholdsFrom } from '../../paths/search/forwards';
import { GOALS } from '../../paths/search/goals';
import { grantIndexOf } from '../../paths/search/grantIndex';
import { secretWaysBetween } from '../../paths/search/secretWays';
import type { Step } from '../../paths/search/step';
import { takeToken } from '../../paths/search/takeovers';

/** Surest first. */
export const REACHES = ['logged', 'direct', 'indirect', 'secret', 'admin'] as const;

/** A service account whose token someone could have taken, and how. */
export interface ExposedAccount {
  account: Ref;
  reach: (typeof REACHES)[number];
  how: string;
}

/** These let someone act as an account, and leave no token in their hands. */
const WITHOUT_TOKEN = ['impersonate', 'certificate'];

const capitalized = (text: string) => text.replace(/^./, (letter) => letter.toUpperCase());

function exposedBy(earlier: Step[], { target, how }: Step): ExposedAccount {
  const through = earlier.at(-1)?.target;
  const lead = through && `${isSubject(through) ? 'As' : 'With'} ${describeRef(through)}`;
  return { account: target, reach: lead ? 'indirect' : 'direct', how: lead ? `${lead}: ${how}` : capitalized(how) };
}

function requestedInLog({ assumptions: { audit } }: Cluster, { identity }: Leaver): ExposedAccount[] {
  const callers = (audit && callersByUser(audit).get(identity.user ?? '')) ?? [];
  const requests = callers
    .flatMap((each) => each.requests)
    .filter((each) => each.resource === 'serviceaccounts' && each.subresource === 'token' && !each.isRefused);
  return requests.flatMap(({ namespace, name }) => {
    const { last } = joinSeen(requests.filter((each) => each.name === name && each.namespace === namespace));
    const how = `The audit log shows that they requested one, last at ${formatTime(last)}`;
    return name ? { account: account(namespace, name), reach: 'logged' as const, how } : [];
  });
}

export function exposedAccounts(cluster: Cluster, leaver: Leaver): ExposedAccount[] {
  const index = grantIndexOf(cluster);
  // ARNs that log in alike are one subject, under their user name.
  const shared = leaver.sharedName && !principalOf(cluster, leaver.subject) ? [user(leaver.sharedName)] : [];
  const starts = [
    leaver.subject,
    ...leaver.ownNames,
    ...shared,
    ...leaver.logins.flatMap(({ groups }) => groups.map(group)),
  ];
  const footholds = sortBy(
    uniqueBy(starts, refKey).flatMap((start) => footholdsFrom(cluster, start)),
    ({ steps }) => steps.length,
  );
  const own = footholds.filter(({ steps, state }) => steps.length === state.steps.length);
  const byScope = groupBy(
    footholds.flatMap((foothold) => foothold.state.scopes.map((scope) => ({ scope, foothold }))),
    ({ scope }) => scope,
  );
  /** A path takes the most direct way, and so hides that there is one to the token too. */
  function wayToToken({ steps, state: { principal } }: Foothold): ExposedAccount | undefined {
    const [last, { subject }] = [steps.at(-1) as Step, principal];
    if (!WITHOUT_TOKEN.includes(last.technique)) return exposedBy(steps.slice(0, -1), last);
    const able = [undefined, subject.namespace]
      .flatMap((scope) => byScope.get(scope) ?? [])
      .map(({ foothold }) => foothold);
    return firstOf(
      sortBy(able, (each) => each.steps.length),
      ({ state, steps: earlier }) => {
        const step = takeToken(cluster, index.grantSet(state.principal, subject.namespace, state.gained), subject);
        return step && exposedBy(earlier, step);
      },
    );
  }
  const taken = footholds
    .filter(({ state }) => state.principal.subject.kind === 'ServiceAccount' && !state.gained.length)
    .flatMap((each) => wayToToken(each) ?? []);

  const accounts = principalsOf(cluster)
    .principals.map(({ subject }) => subject)
    .filter(({ kind }) => kind === 'ServiceAccount');
  const admin = footholds.find(({ state }) => GOALS.admin.evidence(cluster, index, state));
  const readers = uniqueBy(
    own.flatMap(({ state }) => principalOf(cluster, state.principal.subject) ?? state.principal),
    ({ subject }) => refKey(subject),
  );
  const inSecrets = (admin?.steps.length === 0 ? [] : accounts).flatMap((target) =>
    secretWaysBetween(cluster, readers, [target]).map(
      ({ condition }): ExposedAccount => ({ account: target, reach: 'secret', how: `Read a Secret, if ${condition}` }),
    ),
  );
  const how = `Request a token ${admin?.steps.length ? 'after becoming' : 'as'} cluster-admin`;
  const asAdmin = (admin ? accounts : []).map((each): ExposedAccount => ({ account: each, reach: 'admin', how }));
  return surestOf([
    ...requestedInLog(cluster, leaver),
    ...[...taken, ...inSecrets, ...asAdmin].filter((each) => !cluster.lacks(each.account)),
  ]);
}

export const surestOf = (all: ExposedAccount[]): ExposedAccount[] =>
  uniqueBy(
    sortBy(all, ({ reach }) => REACHES.indexOf(reach)),
    (each) => refKey(each.account),
  );
