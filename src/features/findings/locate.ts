import { relative, sep } from 'node:path';
import type { QueryContext } from '../../answers/context';
import { firstOf } from '../../model/collections';
import { type Ref, refKey } from '../../model/ref';
import type { Input } from '../../sources/files/readFiles';
import { inputsAt } from '../../terminal/diskInputs';
import { kustomizationIn } from '../../terminal/kustomize';
import { placesOnDisk } from '../../terminal/objectPlaces';
import type { SourceOptions } from '../../terminal/options';
import { type Locate, NOWHERE, type Place } from './sarif';

const fromHere = (path: string) => relative('.', path).split(sep).join('/');

/** Finds objects in the files that the options name. What no file holds is put at the start of the last source. */
export async function locator({ cluster }: QueryContext, options: SourceOptions): Promise<Locate> {
  const { file = [], apply = [], kustomize = [], applyKustomize = [], hideNames } = options;
  const [paths, folders] = hideNames
    ? [[], []]
    : [
        [...file, ...apply],
        [...kustomize, ...applyKustomize],
      ];
  const found = await placesOnDisk(paths, folders, options.defaultNamespace);
  const pathOf = ({ path }: Input) => (path ? fromHere(path) : 'standard-input');
  const places = new Map(
    found.map(({ object, file: input, line }): [string, Place] => [refKey(object), { path: pathOf(input), line }]),
  );
  const rendered = kustomizationIn(folders.at(-1) ?? '');
  const [named] = paths.length ? await inputsAt(paths.at(-1) as string) : [];
  const last = named && !named.found ? named : found.at(-1)?.file;
  const otherwise = {
    path: folders.length && rendered ? fromHere(rendered) : last ? pathOf(last) : NOWHERE.path,
    line: 1,
  };

  // An origin has no namespace.
  const placeOf = (target: Ref | undefined) =>
    target &&
    (places.get(refKey(target)) ?? firstOf(places, ([key, place]) => (hasSameName(key, target) ? place : undefined)));
  return (objects) => firstOf(objects, (each) => placeOf(cluster.find(each)?.origin) ?? placeOf(each)) ?? otherwise;
}

const hasSameName = (key: string, { kind, name, namespace }: Ref) =>
  namespace ? key === refKey({ kind, name }) : key.startsWith(`${kind}/`) && key.endsWith(`/${name}`);
