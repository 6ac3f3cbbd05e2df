import { groupOf } from '../../model/kinds';
import { type Controller, isBinding, isRole, type KubeObject, type Pod, templateOf } from '../../model/objects';
import { isRecord } from '../../model/records';
import type { Notice } from '../../model/snapshot';

type Raw = Record<string, unknown>;

export const RENDER_KUSTOMIZE = 'Render it with kubectl kustomize FOLDER, and open the output.';

const KUSTOMIZATION_FILE = /(^|[/\\])(kustomization\.ya?ml|Kustomization)$/;
const CHART_FILE = /(^|[/\\])Chart\.yaml$/;

/** A file's name with a path from its folder, as a key that ignores . and .. */
function beside(file: string, path: string): string {
  const steps = file.split(/[/\\]/).slice(0, -1);
  for (const step of path.split('/')) {
    if (step === '..') steps.pop();
    else if (step !== '.') steps.push(step);
  }
  return steps.join('/');
}

export const isKustomization = (raw: Raw, file: string): boolean =>
  raw.apiVersion ? groupOf(String(raw.apiVersion)) === 'kustomize.config.k8s.io' : KUSTOMIZATION_FILE.test(file);

export const isChart = (raw: Raw, file: string): boolean => !raw.kind && Boolean(raw.name) && CHART_FILE.test(file);

/** A kustomization or chart, and the files and folders of it that hold no objects of their own. */
export interface Unrendered {
  notice: Notice;
  parts: string[];
}

export function kustomization(raw: Raw, file: string): Unrendered {
  const patches = [raw.patches, raw.patchesStrategicMerge, raw.patchesJson6902].flat();
  const paths = patches.map((patch) => (isRecord(patch) ? patch.path : patch));
  return {
    notice: {
      type: 'unrendered',
      file,
      message: `It is a kustomization, whose patches and settings were not applied. ${RENDER_KUSTOMIZE}`,
    },
    parts: paths.flatMap((path) => (typeof path === 'string' ? beside(file, path) : [])),
  };
}

export const chart = (file: string): Unrendered => ({
  notice: {
    type: 'unrendered',
    file,
    message: 'It is a Helm chart, whose templates were not read. Render it with helm template NAME FOLDER.',
  },
  parts: [beside(file, 'templates'), beside(file, 'values.yaml')],
});

export function isPartOf(sources: Unrendered[], file: string | undefined): boolean {
  const path = `${file?.replaceAll('\\', '/')}/`;
  return sources.some(({ parts }) => parts.some((part) => path.startsWith(`${part}/`)));
}

const podOf = (object: KubeObject) => (object.kind === 'Pod' ? (object as Pod) : templateOf(object as Controller));

/** No server takes a workload without containers, and judging one would find nothing wrong. */
export const lacksContainers = (workload: KubeObject): boolean => !podOf(workload)?.spec?.containers?.length;

const SELECTING = ['Deployment', 'ReplicaSet', 'StatefulSet', 'DaemonSet'];

/** Whether a workload lacks what a whole one has, as a patch does. */
export function isPartialWorkload(workload: KubeObject, raw: Raw): boolean {
  const containers = (podOf({ ...raw, kind: workload.kind } as KubeObject)?.spec?.containers ?? []) as unknown[];
  const lacksImage = workload.kind !== 'DeploymentConfig' && containers.some((each) => isRecord(each) && !each.image);
  return lacksImage || (SELECTING.includes(workload.kind) && isRecord(raw.spec) && !raw.spec.selector);
}

/** Valid by itself, but beside a kustomization far more likely a patch. */
export const grantsNothing = (object: KubeObject): boolean =>
  isRole(object) ? !object.rules && !object.aggregationRule : isBinding(object) && !object.subjects;
