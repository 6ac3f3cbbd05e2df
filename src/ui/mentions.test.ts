import { expect, test } from 'vitest';
import { splitAtMentions } from './mentions';

const linked = (text, ...mentions) => {
  const parts = splitAtMentions(text, mentions);
  expect(parts.map((part) => part.text).join('')).toBe(text);
  return parts.filter(({ target }) => target).map((part) => part.text);
};

test('only whole names become links', () => {
  const web = { kind: 'ServiceAccount', namespace: 'shop', name: 'web' };
  expect(linked('shop/web-2 and workshop/web are not shop/web.', web)).toEqual(['shop/web']);
  expect(linked('They view it through ClusterRole view.', { kind: 'ClusterRole', name: 'view' })).toEqual([
    'ClusterRole view',
  ]);
});

test('a name is never a pattern', () => {
  expect(linked('User (a+ and User aa', { kind: 'User', name: '(a+' })).toEqual(['User (a+']);
});

test('a role is not linked to the binding of the same name', () =>
  expect(splitAtMentions('gives ClusterRole ops-x', [{ kind: 'ClusterRoleBinding', name: 'ops-x' }])).toEqual([
    { text: 'gives ClusterRole ops-x' },
  ]));
