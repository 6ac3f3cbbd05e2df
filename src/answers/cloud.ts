import type { Cluster } from '../apiserver/cluster';
import { present } from '../model/collections';
import type { Cloud, CloudAccess, IamNote } from '../model/iam';
import { listed } from '../model/text';
import type { Warning } from '../model/view';
import { cloudAccesses, cloudAccessIn, unreadCloud } from '../plugins/cloud/access';
import { cloudOf } from '../plugins/cloud/distribution';
import { iamCommands } from '../plugins/cloud/iamCommands';

const WHAT: Record<Cloud, string> = {
  EKS: 'its access entries',
  GKE: 'its project’s IAM policy',
  AKS: 'its role assignments',
};

const NOTE_WORDS: Record<IamNote['about'], (names: string, cloud: Cloud) => string> = {
  deleted: (names) => `Deleted members hold nothing, and were skipped: ${names}.`,
  otherCluster: (names) => `What the IAM files hold for other clusters was skipped: ${names}.`,
  severalClusters: (names, cloud) =>
    `The IAM files are for several ${cloud === 'GKE' ? 'projects' : 'clusters'} (${names}), so what they give here is unknown. ${
      {
        EKS: 'Add the output of aws eks describe-cluster for this one.',
        GKE: 'Give only that of this cluster.',
        AKS: 'Add the output of az aks show for this one.',
      }[cloud]
    }`,
  assumedCluster: (names) =>
    `This cluster is taken to use Azure RBAC${names && `, and to be at ${names}`}. The output of az aks show would settle that.`,
  noAncestors: () =>
    'Roles on the project’s folders and organization were not read. The output of gcloud projects get-ancestors-iam-policy has them.',
  noList: () =>
    'There may be more access entries than were given. The output of aws eks list-access-entries would settle that.',
  undescribed: (names) => `The user names and groups of these access entries were not read: ${names}.`,
  cutList: () => 'The list of access entries is one page of a longer one.',
  noNamespace: (names) => `These access scopes give nothing, since no namespace can have such a name: ${names}.`,
  switchedOff: (_, cloud) =>
    cloud === 'AKS'
      ? 'This cluster does not use Azure RBAC, so role assignments give nothing in it.'
      : 'This cluster uses only aws-auth, and has no access entries.',
  controlPlane: (names) =>
    `These can change the cluster or get its credentials through the cloud’s own API, which is not counted: ${names}.`,
};

/** Those that the user must see without asking. */
const DOUBTFUL: IamNote['about'][] = ['severalClusters', 'undescribed', 'cutList', 'noNamespace'];

const described = (accesses: CloudAccess[], isDoubtful: boolean): string[] =>
  accesses.flatMap(({ cloud, notes }) =>
    notes
      .filter(({ about }) => DOUBTFUL.includes(about) === isDoubtful)
      .map(({ about, names }) => NOTE_WORDS[about](listed(names), cloud)),
  );

export const AWS_AUTH_UNREAD =
  'The ConfigMap aws-auth may let further IAM principals in. Give it as the members file to count them.';

/** What was skipped or assumed of the IAM files. */
export function iamNotes(cluster: Cluster): string[] {
  const counted = cloudAccesses(cluster);
  const others = cluster.snapshot.iam?.clouds.filter((each) => !counted.includes(each)) ?? [];
  return [
    others.length > 0 &&
      `This is a cluster of ${cloudOf(cluster)}, so the IAM files of ${listed(others.map(({ cloud }) => cloud))} were skipped.`,
    ...described(counted, false),
    cloudAccessIn(cluster, 'EKS') && cluster.assumptions.members?.format !== 'aws-auth' && AWS_AUTH_UNREAD,
  ].filter(present);
}

export const iamJson = (cluster: Cluster): { iamNotes?: string[] } =>
  cluster.snapshot.iam ? { iamNotes: iamNotes(cluster) } : {};

/** For an answer about what people may do: says once that IAM may give more, and how to read it. */
export function iamWarnings(cluster: Cluster): Warning[] {
  const [cloud, doubts] = [unreadCloud(cluster), described(cloudAccesses(cluster), true)];
  if (!cloud) return doubts.map((text) => ({ text }));
  const state = cloudAccessIn(cluster, cloud) ? 'not read in full' : 'not read';
  const text = [
    `On ${cloud}, IAM can give people rights that no binding shows, and it was ${state}.`,
    ...doubts,
    `To count ${WHAT[cloud]}, run this and add the file. It only reads.`,
  ].join(' ');
  return [{ text, remedy: { command: iamCommands(cloud, cluster.snapshot.source.name), option: '--iam iam.json' } }];
}
