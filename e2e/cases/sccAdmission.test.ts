import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { canI } from '../../src/features/access/canI';
import { paths } from '../../src/features/paths/paths';
import { namespaces } from '../../src/features/podSecurity/namespaces';
import { workloads } from '../../src/features/podSecurity/workloads';
import { attemptWith } from '../../src/plugins/openshift/admission/admit';
import { orderedSccs } from '../../src/plugins/openshift/admission/order';
import { allAdmissions } from '../../src/plugins/openshift/admission/workloadAdmission';
import { podParts } from '../../src/plugins/podSecurity/check';
import { contextOf } from '../../src/testing/contexts';
import { lacksShared, shared } from '../support/available';
import { readShared, sharedContext } from '../support/shared';

const STOCK = 'conformance/openshift/stock/snapshot.json';
const keyOf = ({ kind, namespace, name }) => `${kind}/${namespace}/${name}`;
const withoutEmpty = (contexts) =>
  Object.fromEntries(Object.entries(contexts).filter(([, each]) => each && Object.keys(each).length));

describe.skipIf(lacksShared())('SCC admission', () => {
  test.each(['addons', 'random'])('gives what the plugin recorded for %s', async (folder) => {
    const recorded = JSON.parse(readFileSync(shared(`conformance/scc-admission/${folder}/admission.json`), 'utf8'));
    const context = contextOf(await readShared(`conformance/scc-admission/${folder}/snapshot.json`), {
      pssVersion: 'v1.34',
    });
    expect(orderedSccs(context.cluster).map(({ metadata }) => metadata.name)).toEqual(recorded.order);
    const answered = new Map(
      workloads(context)
        .json()
        .workloads.map((each) => [keyOf(each), each.admission]),
    );
    const admissions = new Map(
      allAdmissions(context.cluster).map(({ workload, admission }) => [keyOf(workload.ref), admission]),
    );
    expect(answered.size).toBe(recorded.workloads.length);
    for (const each of recorded.workloads) {
      const { scc, fits, level = null, filledIn } = each;
      expect(answered.get(keyOf(each)), keyOf(each)).toEqual({ scc, fits: fits ?? [], level });
      if (!scc) continue;
      const admission = admissions.get(keyOf(each));
      const { owners } = podParts(attemptWith(admission.request, admission.scc).pod);
      const contexts = Object.fromEntries(owners.map(({ container, context: own }) => [container?.name ?? 'pod', own]));
      expect(withoutEmpty(contexts), keyOf(each)).toEqual(withoutEmpty(filledIn));
    }
  });

  test('a namespace that it skips leads to a node', async () => {
    const context = await sharedContext('cases/upstream/openshift-base.yaml', 'cases/upstream/06-run-level.yaml');
    const names = paths(context, { goal: 'node' })
      .json()
      .subjects.map(({ subject }) => subject.name);
    expect(names).toEqual(expect.arrayContaining(['dana', 'erin', 'nils']));
  });

  test('exec into a privileged pod is refused, and leads to no node', async () => {
    const context = await sharedContext(STOCK, 'cases/openshift/5-exec.yaml');
    const asked = { verb: 'create', resource: 'pods/exec', name: 'debug', namespace: 'e-exec', as: 'dev' };
    expect(canI(context, asked).reasons.join(' ')).toContain('But SCC admission then refuses it');
    expect(
      paths(context, { goal: 'node' })
        .json()
        .subjects.map(({ subject }) => subject.name),
    ).not.toContain('dev');
  });

  test.each([
    ['7-new-namespace', 'brand-new', 'anyuid'],
    ['8-invalid-scc', 'first', null],
    ['9-filled-in-invalid', 'b7x', null],
  ])('a what-if of %s gives the server’s answer', async (file, namespace, scc) => {
    const context = contextOf(
      await readShared(STOCK),
      {},
      { manifests: await readShared(`cases/openshift/${file}.yaml`) },
    );
    expect(
      workloads(context, { namespace })
        .json()
        .workloads.map(({ admission }) => admission.scc),
    ).toEqual([scc]);
  });

  test('an SCC manifest gets the server’s defaults', async () => {
    const answer = namespaces(await sharedContext('cases/upstream/20-scc-defaults.yaml')).json();
    expect(answer.namespaces.map(({ sccLevel }) => sccLevel)).toEqual(['baseline', 'baseline']);
  });
});
