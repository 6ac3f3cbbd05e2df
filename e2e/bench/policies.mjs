import { list } from '../../src/testing/objects.js';
import { checks, policy, policyBinding } from '../../src/testing/policies.js';
import { GRANTMAP, scratchFile } from '../support/processes.js';
import { inTurns, medians, node, ratioRow } from './measure.mjs';

const everyContainer = (test) => `object.spec.containers.all(c, ${test})`;

/** The sorts of rule that policy libraries hold. Each makes five policies, which differ in a number. */
const RULES = [
  (n) => everyContainer(`!c.image.endsWith(':latest-${n}') && c.image.matches('^[a-z0-9./-]+:[0-9.]+$')`),
  (n) => everyContainer(`quantity(c.resources.limits.memory).isLessThan(quantity('${n + 1}Gi'))`),
  (n) => everyContainer(`!has(c.env) || c.env.all(e, e.name != 'PASSWORD_${n}')`),
  (n) => everyContainer(`!has(c.ports) || c.ports.all(p, p.containerPort > ${n})`),
  (n) => `!has(object.spec.volumes) || object.spec.volumes.all(v, !has(v.hostPath) || v.hostPath.path == '/${n}')`,
  (n) => `object.metadata.namespace != 'closed-${n}' && !has(object.spec.hostPID)`,
];

export async function* policies(clusterFile) {
  const objects = RULES.flatMap((expression, sort) =>
    [0, 1, 2, 3, 4].flatMap((number) => {
      const name = `rule-${sort}-${number}`;
      return [policy({ validations: checks(expression(number)) }, name), policyBinding({ policyName: name }, name)];
    }),
  );
  const plain = [GRANTMAP, 'workloads', '-o', 'json', '-f', clusterFile(1000)];
  const guarded = [...plain, '-f', scratchFile('policies.json', list(objects))];
  const [without, within] = (await inTurns([plain, guarded].map((words) => () => node(words)))).map(medians);
  yield ratioRow('`workloads` with 30 admission policies against none, 15,000 pods', within.time, without.time, 2);
}
