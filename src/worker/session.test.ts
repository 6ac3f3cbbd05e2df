import { expect, test } from 'vitest';
import { event, linesOf } from '../testing/auditEvents';
import { list, namespace } from '../testing/objects';
import { Session } from './session';

const upload = (name, text) => ({ name, content: new Blob([text]) });
const files = (name) => ({ type: 'files', uploads: [upload(name, JSON.stringify(list([namespace('shop')])))] });
const log = [upload('audit.log', linesOf([event('ann', 'get pods')]))];
const policy = upload('policy.yaml', 'version: 1\n');
const ignore = () => {};

/** What is open beside the cluster after these were begun one after the other, without waiting. */
async function besideAfter(...actions) {
  const session = new Session();
  await session.open(files('now.json'), ignore, ignore, ignore);
  await Promise.all(actions.map((action) => action(session)));
  const { current, ...others } = session.parts;
  return Object.keys(others)
    .filter((part) => others[part])
    .map((part) => (part === 'baseline' ? others.baseline.source.name : part))
    .sort();
}

const openBaseline = (session) => session.openBaseline(files('then.json'), ignore);
const openAudit = (session) => session.openAudit(log, ignore);

test('files of different sorts that are read at the same time all arrive', async () => {
  const openPolicy = (session) => session.setOwnFile('policy', policy);
  expect(await besideAfter(openBaseline, openAudit, openPolicy)).toEqual(['audit', 'policy', 'then.json']);
  expect(await besideAfter(openPolicy, (session) => session.setBaseline('current'))).toEqual(['now.json', 'policy']);
});

test('a later choice is not overruled by a file that was still being read', async () => {
  expect(await besideAfter(openBaseline, openAudit, (session) => session.setBaseline())).toEqual(['audit']);
  expect(await besideAfter(openBaseline, (session) => session.setBaseline('current'))).toEqual(['now.json']);
  expect(await besideAfter(openBaseline, openAudit, (session) => session.closeAudit())).toEqual(['then.json']);
});
