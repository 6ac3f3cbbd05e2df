import cytoscape, { type Core } from 'cytoscape';
import { Maximize, Minus, Plus } from 'lucide-react';
import { type FocusEvent, type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import { createPortal } from 'react-dom';
import { Button } from '../controls';
import { HIT_STYLE, hitAreasOf } from './hitAreas';
import type { Layout } from './layout';
import { MARGIN } from './useRoom';

interface Props {
  layout: Layout;
  height: number;
  label: string;
  /** When it changes, the view returns to the whole. */
  subject: string;
  legend: ReactNode;
  onPick(id: string | undefined): void;
  children: ReactNode;
}

const ZOOM = { step: 1.25, least: 0.1, most: 3 };

/** `home` keeps text at its full size, unless the window is too narrow for any layout. */
function show(view: Core, { width, height }: Layout, how: 'home' | 'whole'): void {
  const [room, tall] = [view.width() - 2 * MARGIN, view.height() - 2 * MARGIN];
  const zoom = Math.min(1, room / width, how === 'whole' ? tall / height : 1);
  view.viewport({ zoom, pan: { x: Math.round(MARGIN + (room - width * zoom) / 2), y: MARGIN } });
}

/** cytoscape pans, zooms and picks. Its children are SVG, which follows its viewport. */
export function Viewport({ layout, height, label, subject, legend, onPick, children }: Props) {
  const container = useRef<HTMLDivElement>(null);
  const scene = useRef<SVGGElement>(null);
  const isMoved = useRef(false);
  const [view, setView] = useState<Core>();
  const pick = useEffectEvent(onPick);

  useEffect(() => {
    const made = cytoscape({
      container: container.current,
      style: HIT_STYLE,
      layout: { name: 'preset' },
      minZoom: ZOOM.least,
      maxZoom: ZOOM.most,
      boxSelectionEnabled: false,
      autoungrabify: true,
      autounselectify: true,
    });
    made.on('tap', ({ target }) => pick(target === made ? undefined : target.id()));
    made.on('mouseover mouseout', '*', ({ type }) =>
      container.current?.classList.toggle('pointing', type === 'mouseover'),
    );
    made.on('dragpan scrollzoom pinchzoom', () => {
      isMoved.current = true;
    });
    made.on('viewport', () =>
      scene.current?.setAttribute('transform', `translate(${made.pan().x} ${made.pan().y}) scale(${made.zoom()})`),
    );
    setView(made);
    return () => made.destroy();
  }, []);

  useLayoutEffect(() => {
    isMoved.current = false;
  }, [subject]);

  useLayoutEffect(() => {
    if (!view || view.destroyed()) return;
    view.elements().remove();
    // Left alone, cytoscape notices a new size 100 ms late.
    view.resize();
    if (!isMoved.current) show(view, layout, 'home');
  }, [view, layout, height]);

  // cytoscape takes longer over its elements than the scene takes to draw, and needs them only under a pointer.
  const addHitAreas = () => {
    // Measuring them works out the edges' courses, which would otherwise wait for the next frame.
    if (view?.elements().empty()) view.add(hitAreasOf(layout)).boundingBox();
  };
  const move = (change: (moved: Core) => void) => {
    isMoved.current = true;
    if (view) change(view);
  };
  const zoomBy = (factor: number) =>
    move((moved) =>
      moved.zoom({ level: moved.zoom() * factor, renderedPosition: { x: moved.width() / 2, y: moved.height() / 2 } }),
    );
  const followFocus = ({ target, currentTarget }: FocusEvent) => {
    const [card, frame] = [target.getBoundingClientRect(), currentTarget.getBoundingClientRect()];
    const into = (before: number, after: number) => (before > 0 ? before + MARGIN : after < 0 ? after - MARGIN : 0);
    const shift = {
      x: into(frame.left - card.left, frame.right - card.right),
      y: into(frame.top - card.top, frame.bottom - card.bottom),
    };
    if (shift.x || shift.y) move((moved) => moved.panBy(shift));
  };
  const fit = () => {
    isMoved.current = false;
    if (view) show(view, layout, 'whole');
  };

  return (
    <>
      <div ref={container} className="canvas" style={{ height }} />
      {/* cytoscape empties its container on starting, and takes only events from inside it. */}
      {view &&
        container.current &&
        createPortal(
          // biome-ignore lint/a11y/useSemanticElements: SVG has no fieldset
          <svg
            className="cards"
            role="group"
            aria-label={label}
            onPointerMove={addHitAreas}
            onPointerDown={addHitAreas}
            onFocus={followFocus}
            onKeyDown={({ key }) => key === 'Escape' && onPick(undefined)}
          >
            <g ref={scene}>{children}</g>
          </svg>,
          container.current,
        )}
      <div className="graph-foot">
        {legend}
        <Button icon={Minus} label="Zoom out" quiet onClick={() => zoomBy(1 / ZOOM.step)} />
        <Button icon={Plus} label="Zoom in" quiet onClick={() => zoomBy(ZOOM.step)} />
        <Button icon={Maximize} label="Fit" quiet onClick={fit} />
      </div>
    </>
  );
}
