import { expect, test } from 'vitest';
import { canI } from '../../features/access/canI';
import { changes } from '../../features/changes/changes';
import { findings } from '../../features/findings/findings';
import { contextOf, NOW, readWhole } from '../../testing/contexts';
import { account, grant, list, rule } from '../../testing/objects';
import { readFiles, textInput } from './readFiles';

const FORBIDDEN =
  'Error from server (Forbidden): clusterrolebindings.rbac.authorization.k8s.io is forbidden: User "ci" cannot list resource "clusterrolebindings"\n';
const OBJECTS = [account('a/x'), ...grant('a/r', [rule('get', 'pods')], 'a/x'), ...grant('r', [], 'y')];

const folderWith = (name, text) =>
  readFiles(
    [textInput('rest.json', JSON.stringify(list(OBJECTS))), textInput(name, text)].map((input) => ({
      ...input,
      found: true,
    })),
    { now: NOW },
  );

const verdicts = (snapshot) => [
  canI(contextOf(snapshot), { as: 'ann', verb: 'get', resource: 'secrets' }).outcome,
  findings(contextOf(snapshot)).gate('high').lost.length > 0,
];

test.each([
  ['bindings.json', '', /is empty/],
  ['bindings.YML', ' \n', /is empty/],
  ['bindings.json', FORBIDDEN, /Forbidden.*cannot list resource "clusterrolebindings"/],
  ['bindings.yaml', `Warning: v1 is deprecated\n${FORBIDDEN}`, /Forbidden/],
  ['bindings.json', `${JSON.stringify(list([]))}\n${FORBIDDEN}`, /Forbidden/],
  ['bindings.yaml', 'error: You must be logged in to the server (Unauthorized)\n', /Unauthorized/],
  ['bindings.yaml', 'The connection to the server localhost:8080 was refused\n', /was refused/],
])('in a folder, %s with %j is lost input', async (file, text, cause) => {
  const snapshot = await folderWith(file, text);
  expect(snapshot.notices).toEqual([{ type: 'damaged', file, message: expect.stringMatching(cause) }]);
  expect(verdicts(snapshot)).toEqual(['unknown', true]);
});

test.each([
  ['current.log', ''],
  ['timestamp', ''],
  ['gather.log', FORBIDDEN],
  ['jobs.json', JSON.stringify(list([]))],
  ['jobs.yaml', 'No resources found\n'],
  ['disabled.yaml', '---\n# Source: chart/templates/disabled.yaml\n'],
])('in a folder, %s with %j loses nothing', async (file, text) => {
  expect(verdicts(await folderWith(file, text))).toEqual(['no', false]);
});

test('a what-if with an empty rendering is unknown, and names the file', async () => {
  const manifests = await folderWith('rendered.yaml', '');
  expect(changes(contextOf(await readWhole(OBJECTS), {}, { manifests })).markdown()).toMatch(
    /^## Some input could not be checked.*rendered\.yaml could not be read/s,
  );
});
