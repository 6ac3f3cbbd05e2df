import fc from 'fast-check';
import { gzipSync, zipSync } from 'fflate';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { looksLikeAuditLog } from '../../model/audit';
import { auditOf, event, linesOf, logInput, userInfo } from '../../testing/auditEvents';
import { readFiles, textInput } from '../files/readFiles';
import { readAudit } from './readAudit';

const EVENTS = [
  event('shop/web', 'get secrets shop tls'),
  event('shop/web', 'patch deployments.apps shop web', 201, { requestObject: { password: 'hunter2' } }),
  event(userInfo('zoë', ['team']), 'list nodes', 403, { stageTimestamp: '2026-01-03T08:00:00.000000Z' }),
];
const LINES = linesOf(EVENTS);
const TEXTS = EVENTS.map((each) => JSON.stringify(each));
const bytes = (text) => new TextEncoder().encode(text);
const pretty = (value) => JSON.stringify(value, null, 2);
const read = (content, options) => readAudit([logInput(content, options)]);

const subscription = (message) => ({ messageType: 'DATA_MESSAGE', logEvents: [{ id: '1', message }] });
const azure = (log) => ({ category: 'kube-audit', properties: { log: `${log}\n`, pod: 'kube-apiserver' } });
const aksRow = (each) => ({
  AuditId: each.auditID,
  Stage: each.stage,
  Verb: each.verb,
  RequestUri: each.requestURI,
  User: JSON.stringify(each.user),
  ObjectRef: JSON.stringify(each.objectRef),
  ResponseStatus: each.responseStatus,
  Annotations: JSON.stringify(each.annotations),
  RequestObject: 'None',
  StageReceivedTime: each.stageTimestamp,
});

const FORMS = {
  'gzipped lines': gzipSync(bytes(LINES)),
  'gzip files, joined': Buffer.concat(TEXTS.map((text) => gzipSync(bytes(`${text}\n`)))),
  'CRLF, a byte order mark and no last line break': `\ufeff${TEXTS.join('\r\n')}`,
  'UTF-16 from PowerShell': Buffer.from(`\ufeff${LINES}`, 'utf16le'),
  'events through jq': EVENTS.map(pretty).join('\n'),
  'an EventList': pretty({ kind: 'EventList', apiVersion: 'audit.k8s.io/v1', items: EVENTS }),
  'an EventList a line': linesOf(EVENTS.map((each) => ({ kind: 'EventList', items: [each] }))),
  'oc adm node-logs': TEXTS.map((text) => `master-0.example ${text}\n`).join(''),
  'aws logs filter-log-events': pretty({ events: ['I0101 another stream', ...TEXTS].map((message) => ({ message })) }),
  'aws logs get-query-results': pretty({
    results: TEXTS.map((value) => [
      { field: '@timestamp', value: '2026' },
      { field: '@message', value },
    ]),
  }),
  'a download from Logs Insights': pretty(EVENTS.map((each) => ({ '@timestamp': '2026', '@message': each }))),
  'CSV from Logs Insights': Papa.unparse(TEXTS.map((text) => ({ '@timestamp': '2026', '@message': text }))),
  'CSV with semicolons from a spreadsheet': `sep=;\r\n${Papa.unparse(
    TEXTS.map((text) => ({ Time: '2026', Message: text })),
    { delimiter: ';' },
  )}\r\n;\r\n`,
  'tabs, with the event first': Papa.unparse(
    TEXTS.map((message) => ({ message, time: '2026' })),
    { delimiter: '\t' },
  ),
  'lines copied from Markdown': `\`\`\`json\n# from master-0\n${LINES}\`\`\`\n`,
  'times with a space and no zone': LINES.replace(/T(\d\d:[\d:.]+)Z/g, ' $1'),
  'an export to S3': gzipSync(bytes(TEXTS.map((text) => `2026-01-01T10:00:00.000Z ${text}\n`).join(''))),
  'a CloudWatch subscription': TEXTS.map((text) => JSON.stringify(subscription(text))).join(''),
  'an Azure storage account': linesOf(TEXTS.map(azure)),
  'an Azure event hub': JSON.stringify({ records: TEXTS.map(azure) }),
  'the AzureDiagnostics table': pretty(TEXTS.map((log_s) => ({ Category: 'kube-audit', log_s }))),
  'the AKSAudit table': pretty(EVENTS.map(aksRow)),
};

test.each(Object.keys(FORMS))('%s gives what plain lines give, in pieces of any size', async (form) => {
  const expected = await read(LINES);
  expect(expected).toMatchObject({ days: 2, from: '2026-01-01T10:00:00Z', to: '2026-01-03T08:00:00Z', faults: [] });
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 3000 }), async (chunkSize) => {
    expect(await read(FORMS[form], { chunkSize })).toEqual(expected);
  });
  await fc.assert(property, { seed: 16, numRuns: 8 });
  if (typeof FORMS[form] === 'string') expect(looksLikeAuditLog(FORMS[form])).toBe(true);
});

test('GKE’s entries', async () => {
  const entry = (method, resourceName, fields = {}, decision = 'allow') => ({
    insertId: resourceName,
    timestamp: '2026-01-01T10:00:00Z',
    labels: { 'authorization.k8s.io/decision': decision },
    protoPayload: {
      serviceName: 'k8s.io',
      methodName: `io.k8s.${method}`,
      resourceName,
      authenticationInfo: { principalEmail: 'ann' },
      ...fields,
    },
  });
  const { callers } = await read(
    pretty([
      entry('apps.v1.deployments.scale.update', 'apps/v1/namespaces/shop/deployments/web/scale'),
      entry('core.v1.pods.create', 'core/v1/namespaces/shop/pods/refused-by-admission', { status: { code: 7 } }),
      entry('core.v1.namespaces.delete', 'core/v1/namespaces/old'),
      entry('core.v1.namespaces.create', 'core/v1/namespaces/new'),
      entry(
        'authorization.rbac.v1.clusterroles.list',
        'rbac.authorization.k8s.io/v1/clusterroles',
        { status: { code: 7 } },
        'forbid',
      ),
      entry('core.v1.services.patch', 'core/v1/namespaces/shop/services/web'),
      entry('get', 'api/v1'),
      entry('other', 'projects/p/zones/z', { serviceName: 'container.googleapis.com' }),
    ]),
  );
  expect(callers.map(({ user, groups }) => [user, groups])).toEqual([['ann', undefined]]);
  expect(
    callers[0].requests.map(({ count, first, last, ...request }) => Object.values(request).filter(Boolean).join(' ')),
  ).toEqual([
    'update apps deployments scale shop web',
    'create pods shop',
    'delete namespaces old old',
    'create namespaces',
    'list rbac.authorization.k8s.io clusterroles true',
    'patch services shop web perhaps',
    'get /api/v1',
  ]);
});

test('a request counts once, in any order of its events, and a borrowed id hides nothing', async () => {
  const watch = event('ann', 'watch pods');
  const staged = ['RequestReceived', 'ResponseStarted', 'ResponseComplete'].map((stage) => ({ ...watch, stage }));
  const hidden = event('ann', 'get secrets shop tls', 200, { auditID: EVENTS[0].auditID });
  for (const events of [staged, staged.toReversed(), staged.slice(0, 2)]) {
    const { callers } = await auditOf([events, EVENTS[0], hidden]);
    expect(callers[0].requests.map(({ verb, count }) => `${verb} ${count}`)).toEqual(['watch 1', 'get 1']);
  }
});

test('no body stays, and the summary does not grow with names', async () => {
  expect(JSON.stringify(await read(LINES))).not.toContain('hunter2');
  const sizeAt = async (length) => {
    const { callers } = await auditOf(Array.from({ length }, (_, index) => event('ann', `get pods shop pod-${index}`)));
    return [callers[0].requests.length, callers[0].requests.reduce((sum, { count }) => sum + count, 0)];
  };
  expect([await sizeAt(100), await sizeAt(1000)]).toEqual([
    [33, 100],
    [33, 1000],
  ]);
});

test('bad lines are counted and named', async () => {
  const damaged = [
    TEXTS[0],
    'oops',
    '',
    '{"other":1}',
    TEXTS[1].slice(9),
    '{"auditID":"x","verb":3}',
    TEXTS[2],
    TEXTS[1].slice(0, 99),
  ];
  const { faults, callers } = await read(damaged.join('\n'));
  expect([faults, callers.length]).toEqual([
    [{ file: 'audit.log', badLines: 4, lines: [2, 4, 5, 6], end: 'early', cause: 'bad-lines' }],
    2,
  ]);
  expect((await read(gzipSync(bytes(LINES.repeat(500))).slice(0, -30))).faults).toMatchObject([{ end: 'early' }]);
  expect((await read(FORMS['an EventList'].slice(0, -200))).faults).toMatchObject([{ end: 'early', cause: 'cut' }]);
});

test.each([
  ['a manifest', 'kind: Role\n', /holds no audit events/],
  ['an empty file', '', /holds no audit events/],
  ['a zip file', zipSync({ 'audit.log': bytes(LINES) }), /is a zip file. Unpack it/],
  [
    'a log without verdicts',
    linesOf([{ ...EVENTS[0], stage: 'RequestReceived' }]),
    /No event in it has an authorizer’s verdict/,
  ],
  ['an endless line', gzipSync(new Uint8Array(40e6).fill(97), { level: 1 }), /longer than the limit of 32 MB/],
])('%s is refused', (_, content, message) => expect(read(content)).rejects.toThrow(message));

test('a file past the limit is refused unread, and a cancel stops the reading', async () => {
  await expect(readAudit([{ name: 'huge', size: 2e11 }])).rejects.toThrow('larger than the limit of 100,000 MB');
  const [cancelling, seen] = [new AbortController(), []];
  const onProgress = ({ done }) => seen.push(done) === 2 && cancelling.abort();
  await expect(
    readAudit([logInput(LINES, { chunkSize: 600 })], { onProgress, signal: cancelling.signal }),
  ).rejects.toThrow(/abort/);
  expect(seen).toEqual([600, 1200]);
});

test('a log among the cluster’s files is not passed over in silence', () =>
  expect(readFiles([textInput('audit.log', LINES)], { now: '' })).rejects.toThrow(
    'is an audit log, not a list of objects',
  ));
