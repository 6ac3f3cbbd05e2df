import { grantCell, unreadCell } from '../../answers/grants';
import type { Cluster } from '../../apiserver/cluster';
import { identityOf } from '../../apiserver/identity';
import { present, sortBy, unique } from '../../model/collections';
import type { Ref } from '../../model/ref';
import { accountGroup, canonical } from '../../model/subjects';
import { listed } from '../../model/text';
import type { Cell, Section } from '../../model/view';
import { clientOfSubject, gardenletOf, ifAuthorizerOn, type SeedClient } from '../../plugins/gardener/clients';
import { seedNamespace } from '../../plugins/gardener/names';
import { policiesOf, READS, type ResourcePolicy } from '../../plugins/gardener/policy';
import { seedRestriction } from '../../plugins/gardener/seedRestriction';
import { describeRelease, NEWEST_RELEASE } from '../../plugins/gardener/settings';
import { type BindingGrant, bindingGrants } from '../../plugins/rbac/authorizer';
import { sensitivityOfRules } from '../../sensitive/exposures';

function ofAuthorizer(cluster: Cluster, client: SeedClient): Cell[] {
  const policies = policiesOf(client);
  const stating = (holds: (policy: ResourcePolicy) => unknown, cell: (resources: string) => Cell) => {
    const resources = unique(policies.filter(holds).map(({ resource }) => resource));
    return resources.length > 0 && cell(listed(resources, resources.length));
  };
  const isRestricted = (verb: string, { group, resource }: ResourcePolicy) =>
    seedRestriction(cluster, client, { verb, group, resource });
  const isUnwatched = ({ kind }: ResourcePolicy) =>
    ['Secret', 'ConfigMap', 'InternalSecret', 'ShootState'].includes(kind);
  const own = seedNamespace(client.seed);
  return [
    stating(isUnwatched, (resources) => ({
      text: `Delete any of the ${resources} that nothing refers to, in any namespace.`,
      sub: 'The seed authorizer assumes that such an object does not exist, and allows the delete. SeedRestriction does not check it.',
    })),
    stating(
      ({ always }) => always.includes('update'),
      (resources) => ({
        text: `Change and delete all ${resources}.`,
        sub: 'Where SeedRestriction is on, it limits this to their status.',
      }),
    ),
    {
      text: `Read every Secret in ${own}.`,
      sub: 'Gardener copies some of the garden’s Secrets there. Grantmap never reads Secrets, so it cannot name them.',
    },
    {
      text: `Act as every service account in ${own}.`,
      sub: 'It can create tokens for them, and so use their permissions.',
      link: { path: '/paths', params: { from: `User/${gardenletOf(client.seed).name}` } },
    },
    stating(
      ({ selector, always }) => selector === 'label' && !always.includes('list'),
      (resources) => ({
        text: `List all ${resources} of the garden.`,
        sub: 'The seed authorizer accepts any label selector that matches the Seed’s label, even one like !x that matches everything.',
      }),
    ),
    stating(
      ({ always }) => READS.every((verb) => always.includes(verb)),
      (resources) => ({ text: `Read all ${resources}.` }),
    ),
    stating(
      (policy) => policy.always.includes('create') && !isRestricted('create', policy),
      (resources) => ({ text: `Create any ${resources}.` }),
    ),
    stating(
      (policy) => policy.always.includes('create') && isRestricted('create', policy),
      (resources) => ({
        text: `Create ${resources}.`,
        sub: 'SeedRestriction allows only those that belong to its Seed.',
      }),
    ),
  ].filter(present);
}

const isOwnAccount = ({ kind, name, namespace }: Ref, seed: string) =>
  namespace === seedNamespace(seed) || (kind === 'Group' && name === accountGroup(seedNamespace(seed)));

const cellOf = (grant: BindingGrant) => (grant.unread ? unreadCell(grant) : grantCell(grant));

/** What no list of objects could spell out. */
export function broadRights(cluster: Cluster, seed: string): Section[] {
  const gardenlet = gardenletOf(seed);
  const client = ifAuthorizerOn(cluster, clientOfSubject(cluster, gardenlet));
  const held = sortBy(
    bindingGrants.heldAnywhere(cluster, identityOf(cluster, gardenlet)),
    (each) => -sensitivityOfRules(each),
  );
  const taken = client
    ? bindingGrants.all(cluster).filter(({ subject }) => isOwnAccount(canonical(subject), seed))
    : [];
  return [
    client
      ? {
          title: 'From the seed authorizer',
          text: `These follow the source code of Gardener ${describeRelease(client.release)}. They were tested against the authorizer of ${describeRelease(NEWEST_RELEASE)}, without an API server.`,
          items: ofAuthorizer(cluster, client),
        }
      : { title: 'From the seed authorizer', text: 'The seed authorizer is off, so RBAC alone decides.' },
    {
      title: 'From RBAC',
      text: held.length ? undefined : 'No binding found for this gardenlet or its groups.',
      items: held.map(cellOf),
    },
    ...(taken.length
      ? [
          {
            title: `From the service accounts in ${seedNamespace(seed)}`,
            items: sortBy(taken, (each) => -sensitivityOfRules(each)).map(cellOf),
          },
        ]
      : []),
  ];
}
