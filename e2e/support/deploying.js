import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadAll } from 'js-yaml';
import { readFiles, textInput } from '../../src/sources/files/readFiles';
import { contextOf, NOW } from '../../src/testing/contexts';
import { collectionOf, pathOf } from './apiServer.js';
import { grantmap, scratchFile } from './processes.js';

export const documentsIn = (text) => loadAll(text).filter(Boolean);
export const itemsOf = (documents) => documents.flatMap((each) => each.items ?? each);
export const streamOf = (documents) => documents.map((each) => JSON.stringify(each)).join('\n');

/** One add-on leaves its selector to a kustomization, and no server takes a Deployment without. */
function withSelector(each) {
  if (each.kind !== 'Deployment' || each.spec.selector) return each;
  const labels = { app: each.metadata.name };
  const template = { ...each.spec.template, metadata: { labels } };
  return { ...each, spec: { ...each.spec, selector: { matchLabels: labels }, template } };
}

export const readManifests = (...path) => documentsIn(readFileSync(join(...path), 'utf8')).map(withSelector);

/** The next release of some manifests, in which every object differs. */
export const revised = (documents) =>
  documents.map((each) =>
    each.items
      ? { ...each, items: revised(each.items) }
      : { ...each, metadata: { ...each.metadata, annotations: { ...each.metadata.annotations, release: 'next' } } },
  );

/** What the tests of deployers do with a real server. */
export function deployingOn(server) {
  const send = (method, path, body) => server.request(method, path, body);
  const resources = new Map();
  async function placed(object) {
    const { apiVersion, kind, metadata } = object;
    const root = collectionOf({ apiVersion, kind, metadata: {} }).replace(/\/[^/]+$/, '');
    if (!resources.has(`${root} ${kind}`))
      resources.set(
        `${root} ${kind}`,
        (await send('GET', root)).body.resources.find((each) => each.kind === kind),
      );
    const { namespaced } = resources.get(`${root} ${kind}`);
    return {
      ...object,
      metadata: { ...metadata, namespace: namespaced ? (metadata.namespace ?? 'default') : undefined },
    };
  }
  return {
    /** The server as it is now, as a function from manifests to a what-if. */
    async read() {
      const { stdout } = grantmap(['snapshot', `--kubeconfig=${server.kubeconfig()}`]);
      const read = (text, isWhatIf) => readFiles([textInput('manifests.json', text)], { now: NOW, isWhatIf });
      const cluster = await read(stdout);
      return async (documents) => contextOf(cluster, {}, { manifests: await read(streamOf(documents), true) });
    },
    apply(documents, as, ...flags) {
      const file = scratchFile('manifests.json', streamOf(documents));
      return server.kubectl(['apply', `--filename=${file}`, ...(as ? [`--as=${as}`] : []), ...flags]);
    },
    /** Those that kubectl does not report as applied, as KIND/NAME. */
    refusedIn(documents, as, ...flags) {
      const { stdout } = this.apply(documents, as, ...flags);
      const done = stdout.split('\n').map((each) => each.replace(/^([^./]+)[^/]*\/(.*?) [\w-]+( \(.*\))?$/, '$1/$2'));
      return itemsOf(documents).flatMap(({ kind, metadata: { name } }) => {
        const at = done.indexOf(`${kind.toLowerCase()}/${name}`);
        if (at >= 0) done.splice(at, 1);
        return at < 0 ? `${kind}/${name}` : [];
      });
    },
    /** Without controllers, a namespace goes only once its finalizer is taken off. Its objects must be among these. */
    async remove(documents) {
      const objects = [];
      for (const each of itemsOf(documents)) objects.push(await placed(each));
      const [spaces, others] = [true, false].map((is) => objects.filter(({ kind }) => (kind === 'Namespace') === is));
      await Promise.all(others.map((each) => send('DELETE', `${pathOf(each)}?propagationPolicy=Background`)));
      for (const each of spaces) {
        await send('DELETE', pathOf(each));
        const { status, body } = await send('GET', pathOf(each));
        if (status === 200) await send('PUT', `${pathOf(each)}/finalize`, { ...body, spec: {} });
      }
    },
  };
}
