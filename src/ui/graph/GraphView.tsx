import { ZoomIn, ZoomOut } from 'lucide-react';
import { lazy, Suspense, useLayoutEffect, useMemo, useRef, useState } from 'react';
import type { Card, Graph } from '../../model/view';
import { Button, Loading } from '../controls';
import { DARK, EDGES, edgeColour, LIGHT } from '../palette';
import { legendOf } from './draw';
import { layOut } from './layout';

const Canvas = lazy(() => import('./Canvas'));

interface Props {
  graph: Graph;
  isDark: boolean;
  lit: Set<string> | undefined;
  onPick(card: Card | undefined): void;
}

const ZOOM = { step: 0.25, most: 1.75 };

export function GraphView({ graph, isDark, lit, onPick }: Props) {
  const frame = useRef<HTMLElement>(null);
  const [width, setWidth] = useState(0);
  const [zoom, setZoom] = useState(1);
  useLayoutEffect(() => {
    const measure = () => setWidth(frame.current?.clientWidth ?? 0);
    let timer: ReturnType<typeof setTimeout>;
    // Each new width draws every card again, so a window that is being resized is waited for.
    const observer = new ResizeObserver(() => {
      clearTimeout(timer);
      timer = setTimeout(measure, 100);
    });
    measure();
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  const layout = useMemo(() => width && layOut(graph, width), [graph, width]);
  const palette = isDark ? DARK : LIGHT;
  return (
    <div className="graph">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <section ref={frame} className="scroller" tabIndex={0} aria-label={`Graph: ${graph.caption.title}`}>
        <Suspense fallback={<Loading />}>
          {layout ? (
            <Canvas
              layout={layout}
              palette={palette}
              zoom={zoom}
              lit={lit}
              onPick={onPick}
              label={`${graph.caption.title}. The table has the same answer.`}
            />
          ) : null}
        </Suspense>
      </section>
      <div className="row">
        <ul className="legend" aria-label="Legend">
          {legendOf(graph).map((style) => (
            <li key={style}>
              <svg width="28" height="8" aria-hidden="true">
                <path
                  d="M0 4h28"
                  stroke={edgeColour(style, palette)}
                  strokeWidth="1.5"
                  strokeDasharray={EDGES[style].dash.join(' ')}
                />
              </svg>
              {EDGES[style].meaning}
            </li>
          ))}
        </ul>
        <Button icon={ZoomOut} label="Zoom out" quiet disabled={zoom === 1} onClick={() => setZoom(zoom - ZOOM.step)} />
        <Button
          icon={ZoomIn}
          label="Zoom in"
          quiet
          disabled={zoom === ZOOM.most}
          onClick={() => setZoom(zoom + ZOOM.step)}
        />
      </div>
    </div>
  );
}
