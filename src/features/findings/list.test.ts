import { expect, test } from 'vitest';
import { kindLabel } from '../../model/ref';
import { demo } from '../../sources/demo/demo';
import { contextOf, contextWith, NOW } from '../../testing/contexts';
import { account, binding, EVERYTHING, grant, namespace, rule } from '../../testing/objects';
import { splitAtMentions } from '../../ui/mentions';
import { findingGroup, findings } from './findings';

const KIND_BEFORE = /\b((?:Cluster)?Role(?:Binding)?|ServiceAccount|Group|User|SCC|Deployment|Namespace) $/;

/** Each link of the list, as the kind that its words name and the kind that it opens. */
function linksIn(context) {
  const { table } = findingGroup(context, { all: '1' });
  const rows = Array.from({ length: table.page().pages }, (_, index) => table.page({ page: index + 1 }).rows).flat();
  return rows.flatMap(({ cells: [, { text, sub, mentions }] }) =>
    [text, sub].flatMap((words) =>
      splitAtMentions(words, mentions).flatMap(({ text: part, target }, index, parts) => {
        const named = (part.match(/^(\w+) /) ?? parts[index - 1]?.text.match(KIND_BEFORE))?.[1];
        return target && named ? { part, named, opens: kindLabel(target.kind) } : [];
      }),
    ),
  );
}

test('each link opens the kind of object that its words name', async () => {
  const { current, baseline } = demo(NOW);
  const alike = await contextWith([namespace('shop'), account('shop/ci'), grant('shop-ci', [EVERYTHING], 'shop/ci')]);
  const links = [alike, contextOf(current, {}, { baseline })].flatMap(linksIn);
  expect(links.filter(({ named, opens }) => named !== opens)).toEqual([]);
  expect(links.map(({ part }) => part)).toEqual(
    expect.arrayContaining(['ClusterRole shop-ci', 'ClusterRoleBinding shop-ci']),
  );
});

test('the headline counts the gravest findings, and the list has each finding as a sentence, gravest first', async () => {
  const context = await contextWith([
    namespace('shop'),
    binding('shop/lost', 'gone', ['ann']),
    grant('reader', [rule('get', 'configMaps')], 'ann'),
  ]);
  expect(findings(context, {}).caption.title).toBe('2 findings, 1 of them high');
  const listed = (params) =>
    findingGroup(context, params)
      .table.page()
      .rows.map(({ cells }) => cells[1].text);
  expect(listed({})).toEqual([
    'ClusterRole reader has a rule that never matches, because of upper case',
    'RoleBinding shop/lost refers to a role that was not found',
  ]);
  expect(listed({ group: 'missing-role' })).toHaveLength(1);
});

test('the list exports what the terminal does', () => {
  const context = contextOf(demo(NOW).current);
  const [shown, printed] = [findingGroup, findings].map((ask) =>
    ask(context, {}).table.page({ all: true, isExport: true }),
  );
  expect(shown.columns.map(({ title }) => title)).toEqual([
    'Check',
    'Severity',
    'Object',
    'Evidence',
    'Finding',
    'Fix',
    'Id',
  ]);
  expect([shown.columns, shown.total]).toEqual([printed.columns, printed.total]);
});
