import { captionOf, notInSnapshot } from '../../answers/context';
import { gardenNotes } from '../../answers/gardenNotes';
import { objectRef } from '../../answers/params';
import { defineQuestion } from '../../answers/question';
import { Table } from '../../answers/table';
import type { Cluster } from '../../apiserver/cluster';
import { present } from '../../model/collections';
import { InputError } from '../../model/errors';
import { consult, mayHoldMore } from '../../model/gaps';
import type { ManagedSeed, Shoot } from '../../model/gardenObjects';
import { describeRef, type Ref, ref, refKey, refOf } from '../../model/ref';
import { count } from '../../model/text';
import { type Cell, nameCell, type Section } from '../../model/view';
import { GARDEN_NAMESPACE } from '../../model/wellKnown';
import { seedsReached } from '../../plugins/gardener/referenceGraph';
import { seedRef, seedsOfShoot, shootOf, shootsOn } from '../../plugins/gardener/topology';
import { readinessCell } from './gardenLabels';
import { shootAccess } from './shootAccess';

const labelled = (target: Ref, sub?: string): Cell => ({ ...nameCell(target, describeRef(target)), sub });

function describePlace(shoot: Shoot): string {
  const [to, from] = seedsOfShoot(shoot);
  if (from) return `is migrating from Seed ${from} to ${to}`;
  return to ? `runs on Seed ${to}` : 'is not scheduled to a Seed';
}

function placeSection(shoot: Shoot): Section {
  const [title, [to, from]] = ['Where its control plane runs', seedsOfShoot(shoot)];
  if (!to) return { title, text: 'It has no spec.seedName yet.' };
  if (!from) return { title, items: [labelled(seedRef(to), `${shoot.spec?.seedName ? 'spec' : 'status'}.seedName`)] };
  const readiness = readinessCell(shoot);
  return {
    title,
    verdict: { text: 'migrating', tone: 'warn' },
    items: [
      labelled(seedRef(from), 'It is leaving this one (status.seedName).'),
      labelled(seedRef(to), 'It is moving to this one (spec.seedName).'),
      { text: `ReadyForMigration: ${readiness.text}`, sub: readiness.sub },
    ],
  };
}

function seedSection(cluster: Cluster, managedSeeds: ManagedSeed[], isPartial: boolean): Section {
  const title = 'Is it a Seed itself?';
  if (!managedSeeds.length)
    return isPartial
      ? { title, verdict: { text: 'unknown', tone: 'unknown' }, text: 'Not all ManagedSeeds were read.' }
      : { title, verdict: { text: 'no', tone: 'muted' }, text: 'No ManagedSeed names it.' };
  const isRegistered = managedSeeds.some(({ metadata }) => !cluster.lacks(seedRef(metadata.name)));
  return {
    title,
    verdict: isRegistered ? { text: 'yes', tone: 'info' } : { text: 'not registered', tone: 'warn' },
    items: managedSeeds.map(({ metadata: { name, namespace, deletionTimestamp } }) => {
      const hosted = shootsOn(cluster, name).length;
      const facts = [
        `Made by ManagedSeed ${namespace}/${name}${deletionTimestamp ? ', which is being deleted' : ''}.`,
        hosted && `It hosts ${count(hosted, 'Shoot')}.`,
      ];
      return labelled(seedRef(name), facts.filter(present).join(' '));
    }),
  };
}

function blockSection(shoot: Shoot): Section {
  const seeds = seedsOfShoot(shoot);
  return {
    title: 'What it blocks',
    text: seeds.length
      ? `Nobody can delete ${seeds.length > 1 ? 'these Seeds' : 'this Seed'} while the Shoot uses ${seeds.length > 1 ? 'them' : 'it'}.`
      : 'It uses no Seed, so it blocks the delete of none.',
    items: seeds.map((name) => ({
      text: `Seed ${name}`,
      link: { path: '/seed', params: { name, tab: 'retire' } },
    })),
  };
}

/** A Shoot's own page. A ManagedSeed shares that of its Shoot. */
export const shoot = defineQuestion({
  params: { ref: objectRef },
  answer(context, { ref: target }) {
    const { cluster } = context;
    if (target?.kind !== 'Shoot' && target?.kind !== 'ManagedSeed')
      throw new InputError('This page shows a Shoot or a ManagedSeed. Search for one by its name.');
    const asked = target.kind === 'ManagedSeed' ? cluster.get('ManagedSeed', target.name, target.namespace) : undefined;
    const stored =
      target.kind === 'Shoot' ? cluster.get('Shoot', target.name, target.namespace) : shootOf(cluster, asked);
    if (!stored) {
      if (!asked) throw notInSnapshot(target);
      const wanted = ref('Shoot', asked.spec?.shoot?.name ?? '', target.namespace);
      const state = cluster.lacks(wanted) ? 'does not exist' : 'was not read';
      const sections: Section[] = [
        { title: 'Its Shoot', text: `It names ${describeRef(wanted)} in spec.shoot, and that Shoot ${state}.` },
        { title: 'Its Seed', items: [labelled(seedRef(target.name))] },
      ];
      return {
        caption: captionOf(context, `The Shoot of ${describeRef(target)} ${state}`),
        sections,
        table: new Table('Who has access to it', [], []),
      };
    }
    const own = refOf(stored);
    // Gardener admits ManagedSeeds only in its own namespace.
    const { value: managedSeeds, gaps } = consult(() =>
      own.namespace === GARDEN_NAMESPACE
        ? cluster.inNamespace('ManagedSeed', GARDEN_NAMESPACE).filter(({ spec }) => spec?.shoot?.name === own.name)
        : [],
    );
    const related = [...seedsReached(cluster, refKey(own)).values()].flat().map(({ to }) => to);
    const subject = asked ? `The Shoot of ${describeRef(target)}` : describeRef(own);
    const sections = [
      asked && { title: 'Its Shoot', items: [labelled(own, 'spec.shoot')] },
      placeSection(stored),
      seedSection(cluster, managedSeeds, mayHoldMore(gaps)),
      blockSection(stored),
    ];
    return {
      caption: captionOf(context, `${subject} ${describePlace(stored)}`, [
        ...gardenNotes(cluster),
        'The table shows what the garden authorizes. Roles inside the Shoot cluster are not read.',
      ]),
      sections: sections.filter(present),
      table: shootAccess(cluster, own, related),
    };
  },
});
