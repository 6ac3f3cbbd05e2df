import { pictureExports } from '../../components/exports';
import type { Region } from '../../model/namespaceMap';
import type { Caption } from '../../model/view';
import { useExport } from '../../ui/exportMenu';
import { layOutMap } from '../../ui/map/layout';
import { layOutLegend } from '../../ui/map/legend';
import { MapPicture } from '../../ui/map/MapPicture';
import { markupOf } from '../../ui/markup';
import { LIGHT } from '../../ui/palette';
import { type Drawing, framed } from '../../ui/picture';

/** The same whatever the window, so that one cluster gives one picture. */
const [WIDTH, HEIGHT] = [1100, 600];

function drawMap(regions: Region[]): Drawing {
  const layout = layOutMap(regions, WIDTH, HEIGHT);
  const body = markupOf(<MapPicture layout={layout} palette={LIGHT} />);
  return { width: WIDTH, height: layOutLegend(layout).bottom, body };
}

export default function MapExport({
  regions,
  mapTitle,
  caption,
}: {
  regions: Region[];
  mapTitle: string;
  caption: Caption;
}) {
  const draw = async () => framed(drawMap(regions), { ...caption, notes: [`${mapTitle}.`, ...caption.notes] });
  useExport({ title: mapTitle, items: pictureExports('Namespace map', draw) });
  return null;
}
