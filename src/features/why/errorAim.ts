import type { Cluster } from '../../apiserver/cluster';
import { permissionKey } from '../../apiserver/permissions';
import { type Fix, stacked } from '../../model/changeSet';
import { groupBy, unique, uniqueBy } from '../../model/collections';
import { describeRef, ref, refKey } from '../../model/ref';
import { count, listed } from '../../model/text';
import { diagnose } from './diagnose';
import type { Diagnosis, Lack } from './diagnosis';
import { granting } from './grantFixes';
import { readRefusals } from './readRefusals';
import { isAbsent } from './requests';

/** One role for each subject and namespace, and the first fix of every other refusal. */
function fixOfAll(cluster: Cluster, fixable: Diagnosis[]): Fix {
  const lacks = Array.from(
    groupBy(
      fixable.flatMap(({ lack }) => lack ?? []),
      ({ subject }) => refKey(subject),
    ).values(),
    (same): Lack => ({
      subject: (same[0] as Lack).subject,
      permissions: uniqueBy(
        same.flatMap(({ permissions }) => permissions),
        permissionKey,
      ),
    }),
  );
  const others = uniqueBy(
    fixable.flatMap(({ workload, fixes: [first] }) => (workload && first ? { workload, first } : [])),
    ({ workload }) => refKey(workload),
  );
  const title = others.length
    ? `Fix ${count(fixable.length, 'refusal')} at once`
    : `Give ${listed(lacks.map(({ subject }) => describeRef(subject)))} what ${count(fixable.length, 'refusal')} ask for`;
  const make = () => {
    const { text, edits, manual } = stacked(title, [
      ...lacks.map((lack) => granting(cluster, lack)),
      ...others.map(({ workload, first }) => {
        const made = first.make();
        return { ...made, text: made.text && `For ${describeRef(workload)}: ${made.text}` };
      }),
    ]);
    return { text, edits, manual };
  };
  return { id: 'all', title, make };
}

/** The least first. Several refusals have one fix. */
export function fixesOf(cluster: Cluster, diagnoses: Diagnosis[]): Fix[] {
  const fixable = diagnoses.filter(({ fixes }) => fixes.length);
  return fixable.length > 1 ? [fixOfAll(cluster, fixable)] : (fixable[0]?.fixes ?? []);
}

const isEnded = ({ cause, fixes }: Diagnosis) => cause === 'allowed-now' && !fixes.length;

/** Tries the refusals again on the changed cluster. */
function confirm(after: Cluster, before: Diagnosis[]) {
  const again = before.map(({ refusal }) => diagnose(after, refusal));
  const refused = again.filter((each) => !isEnded(each) && each.outcome !== 'unknown');
  const unsure = again.filter(({ outcome }) => outcome === 'unknown');
  const ended = again.filter((each) => !refused.includes(each) && !unsure.includes(each));
  const namespaces = before.flatMap(({ lack }) => lack?.permissions.flatMap(({ namespace }) => namespace ?? []) ?? []);
  const missing = unique(namespaces).filter((name) => isAbsent(after, ref('Namespace', name)));
  const telling = (some: Diagnosis[], tone: 'good' | 'bad' | 'unknown', what: string) =>
    some.length
      ? [
          {
            tone,
            text: `${again.length > 1 ? count(some.length, 'request') : 'The request'} ${what}.`,
            lines: some.map(({ summary }) => summary),
          },
        ]
      : [];
  return [
    ...telling(refused, 'bad', 'would still be refused'),
    ...telling(unsure, 'unknown', 'may still be refused'),
    ...telling(ended, 'good', 'would be allowed'),
    ...missing.map((name) => ({
      tone: 'bad' as const,
      text: `There is no namespace ${name}, so the API server refuses a role there.`,
    })),
  ];
}

/** What the question `fix` needs, for the refusals in a text. */
export function errorAim(cluster: Cluster, text: string) {
  const fixable = readRefusals(text)
    .map(({ refusal }) => diagnose(cluster, refusal))
    .filter(({ fixes }) => fixes.length);
  return {
    fixes: fixesOf(cluster, fixable),
    otherwise: 'There is no change to suggest for this error.',
    confirm: (after: Cluster) => confirm(after, fixable),
  };
}
