import { InputError } from '../model/errors';
import type { Snapshot, Workspace } from '../model/snapshot';
import { readFiles, textInput } from './files/readFiles';
import { writeSnapshot } from './snapshotFormat';

const PARTS = ['current', 'baseline', 'manifests'] as const;

/** Each part as a saved snapshot, so that a report is read by the same code as a file. */
export function writeWorkspace(workspace: Partial<Workspace>): string {
  const parts = PARTS.flatMap((part) => (workspace[part] ? [`"${part}":${writeSnapshot(workspace[part])}`] : []));
  return `{${parts.join(',')}}`;
}

export async function readWorkspace(text: string, now: string): Promise<Partial<Workspace>> {
  const saved: Record<string, unknown> = JSON.parse(text);
  const workspace: Partial<Record<(typeof PARTS)[number], Snapshot>> = {};
  for (const part of PARTS) {
    if (saved[part])
      workspace[part] = await readFiles([textInput('The saved snapshot', JSON.stringify(saved[part]))], { now });
  }
  if (!Object.keys(workspace).length) throw new InputError('The saved data holds no snapshot.');
  return workspace;
}
