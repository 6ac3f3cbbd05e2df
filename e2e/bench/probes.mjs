// node --expose-gc probes.js memory|sccs|fixes|questions|comparison FILE, once bundled. Measures the engine from inside, and prints JSON.

import { allows } from '../../src/apiserver/match';
import { QUESTIONS } from '../../src/features/questions';
import { hasFirstResult } from '../../src/model/firstResults';
import { Task } from '../../src/model/pauses';
import { afterMessages } from '../../src/model/turns';
import { accountSccGrants } from '../../src/plugins/openshift/namespaceSccs';
import { clusterOf } from '../../src/plugins/plugins.ts';
import { readFiles } from '../../src/sources/files/readFiles';
import { packRun } from '../../src/sources/files/runs/packing';
import { inputsAt } from '../../src/terminal/diskInputs';
import { SLICE_MS } from '../../src/worker/slices';
import { createContext } from '../../src/workspace/createContext';
import { inTurns, median } from './measure.mjs';

const [probe, file] = process.argv.slice(2);
/** As in the app, objects of a long list come packed. */
const startHelper = () => ({ packRun: async (run) => afterMessages().then(() => packRun(run)), stop() {} });
const read = async (path = file) => readFiles(await inputsAt(path), { now: new Date().toISOString(), startHelper });

function held() {
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

async function memory() {
  const context = createContext({ current: await read() }, {});
  const loaded = held();
  const answers = ['overview', 'risks', 'namespaces', 'sccGraph', 'whoCan', 'paths', 'findings'].map((name) =>
    QUESTIONS[name](context, {}),
  );
  return { loaded, answered: held(), kept: [context, ...answers].length };
}

/** No index of subjects: every binding is looked at for every account. Roles are found by name. */
function scan(cluster, { name, namespace }) {
  const user = `system:serviceaccount:${namespace}:${name}`;
  const groups = ['system:authenticated', 'system:serviceaccounts', `system:serviceaccounts:${namespace}`];
  const rules = [];
  for (const kind of ['ClusterRoleBinding', 'RoleBinding']) {
    for (const { metadata, subjects = [], roleRef } of cluster.all(kind)) {
      if (metadata.namespace && metadata.namespace !== namespace) continue;
      const isNamed = subjects.some((each) =>
        each.kind === 'Group'
          ? groups.includes(each.name)
          : each.name === user || (each.name === name && each.namespace === namespace),
      );
      if (isNamed)
        rules.push(
          ...(cluster.get(roleRef.kind, roleRef.name, roleRef.kind === 'Role' ? namespace : undefined)?.rules ?? []),
        );
    }
  }
  const use = { verb: 'use', group: 'security.openshift.io', resource: 'securitycontextconstraints' };
  return cluster
    .all('SecurityContextConstraints')
    .filter(
      (scc) =>
        scc.users?.includes(user) ||
        scc.groups?.some((each) => groups.includes(each)) ||
        rules.some((rule) => allows(rule, { ...use, name: scc.metadata.name })),
    );
}

async function sccs() {
  const snapshot = await read();
  const lookUp = (cluster, { name, namespace }) => accountSccGrants(cluster, namespace, name).map(({ scc }) => scc);
  const results = new Set();
  const timed = (sccsOf) => () => {
    const startedAt = performance.now();
    // A new cluster has no index yet, so building it is part of the time.
    const cluster = clusterOf(snapshot);
    const found = cluster.all('ServiceAccount').map(({ metadata }) => sccsOf(cluster, metadata));
    const time = performance.now() - startedAt;
    results.add(JSON.stringify(found.map((each) => [...new Set(each.map(({ metadata }) => metadata.name))].sort())));
    return time;
  };
  const [indexed, scanned] = (await inTurns([timed(lookUp), timed(scan)])).map(median);
  if (results.size !== 1) throw new Error('The index and the scan disagree.');
  return { indexed, scanned };
}

/** As in the app, where the findings are on screen before one is chosen. */
async function fixes() {
  const context = createContext({ current: await read() }, {});
  const fixable = QUESTIONS.findings(context, {})
    .json()
    .findings.filter((each) => each.fixes.length);
  const times = [...new Set(fixable.map(({ check }) => check))]
    .flatMap((check) => fixable.filter((each) => each.check === check).slice(0, 5))
    .map(({ id }) => {
      const startedAt = performance.now();
      QUESTIONS.fix(context, { findings: id });
      return performance.now() - startedAt;
    });
  return { usual: median(times), slowest: Math.max(...times) };
}

/** A question that takes longer is given up. */
const PATIENCE_MS = 20_000;

/** How long some work takes in the worker, and the longest that it keeps other questions waiting. */
function sliced(compute) {
  const task = new Task(compute, SLICE_MS);
  const times = { waited: 0, longest: 0 };
  for (let isDone = false; !isDone && times.waited < PATIENCE_MS; ) {
    const startedAt = performance.now();
    isDone = task.run();
    const time = performance.now() - startedAt;
    times.waited += time;
    times.longest = Math.max(times.longest, time);
  }
  task.end();
  return times;
}

/** The questions of the screens that need no name, one after another, each with the first filter of its table. */
async function questions() {
  const context = createContext({ current: await read() }, {});
  const names = process.argv.slice(4);
  return names.flatMap((name) => {
    let table;
    const times = sliced(() => ({ table } = QUESTIONS[name](context, {})));
    // screens.mjs measures the wait for a first result. That of advice is the question before it.
    const asked = {
      name,
      ...times,
      ...((hasFirstResult(name, {}) || ['cuts', 'bestFixes'].includes(name)) && { waited: 0 }),
    };
    return table ? [asked, { name: `${name}, filtered`, ...sliced(() => table.page({ filter: 'team-7' })) }] : [asked];
  });
}

/** What Changes asks, against an earlier snapshot. */
async function comparison() {
  const context = createContext({ current: await read(), baseline: await read(process.argv[4]) }, {});
  return ['changesGraph', 'changes'].map((name) => sliced(() => QUESTIONS[name](context, {})));
}

console.log(JSON.stringify(await { memory, sccs, fixes, questions, comparison }[probe]()));
