import { admit } from '../../apiserver/chain';
import type { Cluster } from '../../apiserver/cluster';
import { ref } from '../../model/ref';
import { linkTo, nameCell } from '../../model/view';
import { GARDENER_GROUP } from '../../model/wellKnown';
import { quotedSection } from './admission';
import { type Diagnosis, STAGE_VERDICTS } from './diagnosis';
import type { SeedInUse, WebhookRefusal } from './refusal';

export function diagnoseSeedRestriction(refusal: WebhookRefusal): Diagnosis {
  const text =
    'A gardenlet or an extension may create, change or delete only what belongs to its own Seed. The message names neither the caller nor the verb, so the request cannot be tried again.';
  return {
    refusal,
    cause: 'seed',
    outcome: 'unknown',
    summary: 'SeedRestriction refused a request of a gardenlet or an extension',
    stage: 'SeedRestriction',
    sections: [
      {
        title: 'SeedRestriction',
        verdict: STAGE_VERDICTS.unknown,
        text,
        whole: { text: 'Open Seeds', link: { path: '/seeds' } },
      },
      ...quotedSection(refusal),
    ],
    fixes: [],
    advice: 'No role helps. Check which Seed the object names, or make the request as an operator of the garden.',
  };
}

export function diagnoseSeedInUse(cluster: Cluster, refusal: SeedInUse): Diagnosis {
  const { seed: name } = refusal;
  const request = { verb: 'delete', group: GARDENER_GROUP, resource: 'seeds', name };
  const verdict = cluster.get('Seed', name) && admit(cluster, { request }).seedServer;
  const outcome = verdict?.outcome ?? 'unknown';
  const stage = 'Gardener’s API server';
  return {
    refusal,
    cause: outcome === 'yes' ? 'allowed-now' : 'seed',
    outcome,
    summary:
      outcome === 'yes' ? `No Shoot uses Seed ${name} any more` : `Seed ${name} cannot be deleted while Shoots use it`,
    stage,
    sections: [
      {
        title: stage,
        verdict: STAGE_VERDICTS[outcome],
        text: verdict?.why ?? `Seed ${name} was not found.`,
        items: verdict?.blockedBy?.map((shoot) => nameCell(shoot)),
        whole: verdict && { text: `Open Seed ${name}`, link: linkTo(ref('Seed', name)) },
      },
    ],
    fixes: [],
    advice: outcome === 'no' ? 'Move these Shoots to another Seed, or delete them.' : undefined,
  };
}
