import { ALL_CLUSTERS } from '../model/clusters';
import { looksLikeIam } from '../model/iam';
import type { OwnFile } from '../model/snapshot';
import type { Upload } from '../worker/protocol';
import { headOf } from './auditFiles';
import { noteReplaced } from './clusters';
import { filesOf, load, openBeside, setOwnFile } from './loading';
import { clusterInAddress, clusterMeant, isDemo, type Loaded, type OpenCluster, update, useStore } from './store';
import { showCluster } from './view';

const { getState } = useStore;

/** Telling what dropped files are for means reading them twice. The lists of lacking kinds are far smaller than this. */
const MOST_PROBED_BYTES = 50_000_000;

export const holdsFiles = (loaded: Loaded | undefined): loaded is Loaded =>
  loaded?.origin.type === 'files' || loaded?.origin.type === 'saved';

/** A browser refuses a file that has changed on disk since it was chosen. */
const areUnchanged = (uploads: Upload[]): Promise<boolean> =>
  Promise.all(uploads.map(({ content }) => content.slice(0, 1).arrayBuffer())).then(
    () => true,
    () => false,
  );

/** The files themselves tell more of their scope than a snapshot does, as long as they would read the same again. */
async function openUploads({ origin, session }: Loaded): Promise<Upload[]> {
  const readsTheSame =
    origin.type === 'files' &&
    origin.defaultNamespace === getState().defaultNamespace &&
    (await areUnchanged(origin.uploads));
  return readsTheSame ? origin.uploads : [{ name: 'The loaded cluster', content: await session.snapshot({}) }];
}

/**
 * In place of the one cluster that is open: its policy and members file hold for a newer export too. Where several are
 * open, the files become a further one, since they must not show under another's name.
 */
export async function openFiles(uploads: Upload[], mayBeSeveral = true): Promise<boolean> {
  const [first, second] = getState().clusters;
  if (second && !isDemo()) return openBeside(uploads, mayBeSeveral);
  const saved = await first?.loaded?.session.ownFiles(['policy', 'members']);
  const isOpen = await load({ ...filesOf(uploads), mayBeSeveral, saved }, first?.id);
  const [now, other] = getState().clusters;
  if (!isOpen || !now?.loaded || other) return isOpen;
  noteReplaced(now.id, (await now.loaded.session.summary()).shortName);
  showCluster(undefined);
  return isOpen;
}

/** The cluster that dropped files can add to. */
const shownAlone = (): OpenCluster | undefined =>
  clusterInAddress() === ALL_CLUSTERS ? undefined : clusterMeant(clusterInAddress());

const originOf = async (loaded: Loaded) => ({
  ...filesOf(await openUploads(loaded)),
  mostUnreadable: (await loaded.session.summary()).unreadable,
  saved: await loaded.session.ownFiles(),
});

/** Takes the id, since the user may have switched to another cluster meanwhile. */
const addTo = (id: string, before: Awaited<ReturnType<typeof originOf>>, uploads: Upload[]) =>
  load({ ...before, uploads: [...before.uploads, ...uploads] }, id);

/** Keeps the baseline and the what-if. A file that cannot be read leaves all as it was. */
export async function addFiles(uploads: Upload[]): Promise<boolean> {
  const cluster = shownAlone();
  return cluster?.loaded ? addTo(cluster.id, await originOf(cluster.loaded), uploads) : openFiles(uploads);
}

/** Opens by themselves the files that were added to a cluster. Where that one stays open, they leave it. */
export async function openAlone(): Promise<void> {
  const { id, announcement } = shownAlone() ?? {};
  if (announcement?.about !== 'added') return;
  if (getState().clusters.length === 1 || (await load(announcement.before, id))) await openFiles(announcement.uploads);
}

/** Whether files are a cloud's IAM and hold no objects, so that they add to any cluster that is open. */
export async function areIamFiles(uploads: Upload[]): Promise<boolean> {
  let isIam = false;
  for (const upload of clusterMeant(clusterInAddress())?.loaded ? uploads : []) {
    const head = await headOf(upload).catch(() => '');
    if (looksLikeIam(head)) isIam = true;
    else if (/\b(apiVersion|kind|items)"?\s*:|\0/.test(head)) return false;
  }
  return isIam;
}

/** Adds files that fill gaps of the open ones, and opens any others in their place. Tells whether it replaced them. */
export async function openDropped(uploads: Upload[]): Promise<boolean> {
  const { id = '', loaded } = shownAlone() ?? {};
  const isExtra =
    holdsFiles(loaded) &&
    uploads.reduce((sum, { content }) => sum + content.size, 0) <= MOST_PROBED_BYTES &&
    (await loaded.session.isCompletedBy(filesOf(uploads)).catch(() => false));
  if (!isExtra) return openFiles(uploads);
  const before = await originOf(loaded);
  if (await addTo(id, before, uploads)) update(id, { announcement: { about: 'added', uploads, before } });
  return false;
}

const MOST_CONFIG_BYTES = 100_000;

/** Takes a dropped admission configuration for whatever cluster is open. Tells whether the file was one. */
export async function openDroppedConfig([upload, ...others]: Upload[]): Promise<boolean> {
  const loaded = clusterMeant(clusterInAddress())?.loaded;
  if (!loaded || !upload || others.length || upload.content.size > MOST_CONFIG_BYTES) return false;
  if (!(await loaded.session.isAdmissionConfig(filesOf([upload])).catch(() => false))) return false;
  await setOwnFile('admissionConfig', new File([upload.content], upload.name));
  return true;
}

const OWN_FILE_SIGNS: [OwnFile, RegExp][] = [
  ['policy', /^(?=.*^version: *1\b)(?=.*^(rules|accepted|sensitive):)/ms],
  ['members', /^\W*(user[^\n{]*[,;\t|]\W*group|group[^\n{]*[,;\t|]\W*user)[^\n{]*$/im],
];

/** Takes a dropped policy or members file out from among the others. */
export async function splitOwnFiles(uploads: Upload[]): Promise<{ own: [OwnFile, File][]; others: Upload[] }> {
  const [own, others]: [[OwnFile, File][], Upload[]] = [[], []];
  for (const upload of uploads) {
    const head = upload.found ? '' : await headOf(upload).catch(() => '');
    const [part] =
      OWN_FILE_SIGNS.find(([, sign]) => sign.test(head) && !/^\s*"?(kind|apiVersion)"?:/m.test(head)) ?? [];
    if (part) own.push([part, new File([upload.content], upload.name)]);
    else others.push(upload);
  }
  return { own, others };
}
