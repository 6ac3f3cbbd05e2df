import { readFileSync } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, join, relative, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { InputError, messageOf } from '../model/errors';
import { TOOL_FOLDERS } from '../model/folders';
import { checkSize } from '../sources/files/limits';
import type { Input } from '../sources/files/readFiles';

async function* limited(stream: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    checkSize(size);
    yield chunk;
  }
}

async function standardInput(): Promise<Input> {
  const name = 'standard input';
  const bytes = await buffer(limited(process.stdin)).catch((error) => {
    throw new InputError(`${name}: It ${messageOf(error)}`);
  });
  return { name, size: bytes.length, bytes: async () => bytes };
}

/** As kubectl, it follows no link to a folder, which may lead in a circle. */
async function filesIn(root: string, folder = root): Promise<Input[]> {
  const inputs: Input[] = [];
  for (const entry of (await readdir(folder, { withFileTypes: true })).sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(folder, entry.name);
    if (TOOL_FOLDERS.includes(entry.name)) continue;
    if (entry.isDirectory()) for (const input of await filesIn(root, path)) inputs.push(input);
    const stats = await stat(path).catch(() => undefined);
    const name = join(basename(resolve(root)), relative(root, path));
    if (entry.isSymbolicLink() && !stats?.isFile())
      inputs.push({
        name,
        size: 0,
        bytes: async () => new Uint8Array(),
        found: true,
        // One that stays inside is read where it lies.
        isFolder: Boolean(stats) && relative(await realpath(root), await realpath(path)).startsWith('..'),
        passedOver: 'is a link to a folder, or to nothing, and was not followed.',
      });
    if (stats?.isFile())
      inputs.push({
        name,
        path,
        size: stats.size,
        bytes: async () => readFileSync(path),
        found: true,
      });
  }
  return inputs;
}

let piped: Promise<Input> | undefined;

/** A file, every file in a folder, or "-" for standard input. */
export async function inputsAt(path: string): Promise<Input[]> {
  if (path === '-') {
    piped ??= standardInput();
    return [await piped];
  }
  const stats = await stat(path).catch((error) => {
    throw new InputError(`${path}: ${error.code === 'ENOENT' ? 'There is no such file or folder.' : messageOf(error)}`);
  });
  if (!stats.isDirectory())
    return [{ name: basename(path), path, size: stats.size, bytes: async () => readFileSync(path) }];
  const inputs = await filesIn(path);
  if (!inputs.length) throw new InputError(`${path}: The folder is empty.`);
  return inputs;
}
