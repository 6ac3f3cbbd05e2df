// biome-ignore-all lint/suspicious/noTemplateCurlyInString: a Template's own syntax
import { expect, test } from 'vitest';
import { losesInput } from '../../model/snapshot';
import { NOW, readObjects } from '../../testing/contexts';
import { binding, list, namespace, object } from '../../testing/objects';
import { readSteps } from '../whatIfFiles';
import { readFiles, textInput } from './readFiles';

const template = (parameter, subject, metadata = {}) => {
  const fields = { parameters: [{ name: 'X', ...parameter }], objects: [binding('b', 'cluster-admin', [subject])] };
  return object('template.openshift.io/v1', 'Template', 't', fields, metadata);
};

test.each([{}, { value: '' }, { value: null }, { required: false }])('the parameter %j is empty', async (parameter) => {
  const { objects, notices } = await readObjects([template(parameter, 'shop/ci${X}')]);
  expect(objects).toMatchObject([{ subjects: [{ name: 'ci' }] }]);
  expect(notices.filter(losesInput)).toEqual([]);
});

test.each([
  [{ required: true }, 'shop/ci${X}'],
  [{ generate: 'expression', value: '' }, 'shop/ci${X}'],
  [{}, 'shop/${X}'],
  [{ value: '' }, '${X}/ci'],
])('the parameter %j in %s is unknown', async (parameter, subject) =>
  expect((await readObjects([template(parameter, subject)])).notices[0]).toMatchObject({
    type: 'uninterpreted',
    message: expect.stringContaining('depends on X'),
  }),
);

test.each([{ uid: 'u' }, { resourceVersion: '7' }])('one stored with %j counts only as a what-if', async (metadata) => {
  const stored = template({}, 'shop/ci', metadata);
  const other = textInput('shop.json', JSON.stringify(namespace('shop')));
  const kinds = ({ objects }) => objects.map(({ kind }) => kind);
  for (const form of [stored, list([stored]), [stored]]) {
    const file = textInput('dump/t.json', JSON.stringify(form));
    for (const found of [true, false])
      expect(kinds(await readFiles([other, { ...file, found }], { now: NOW }))).toEqual(['Namespace']);
    await expect(readFiles([file], { now: NOW })).rejects.toThrow('Try it as a what-if');
    const [{ manifests }] = await readSteps([file], { now: NOW });
    expect(kinds(manifests)).toEqual(['ClusterRoleBinding']);
  }
});
