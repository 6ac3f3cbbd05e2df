import { type ReactNode, useMemo } from 'react';
import { shownName, useAnswer } from '../state/answers';
import { useExcerptShown } from '../state/firstResults';
import { useStore } from '../state/store';
import { useView } from '../state/view';
import { FirstResults } from '../ui/firstResults';
import { PageSubject } from '../ui/page';

export const COMPARING_SCREENS = ['/review', '/', '/findings', '/changes'];

/** Tells each page which cluster it shows and what that is compared with, for whoever sees only a screenshot. */
export function ShownCluster({ children }: { children: ReactNode }) {
  const { path, options, isAboutAll } = useView();
  const { data } = useAnswer('clusterInfo');
  const info = isAboutAll ? undefined : data;
  const cluster =
    useStore(({ clusters }) => (isAboutAll ? undefined : shownName(options, clusters))) ?? info?.source.name;
  const comparedWith = COMPARING_SCREENS.includes(path) ? info?.comparedWith : undefined;
  const excerpt = useExcerptShown();
  return (
    <PageSubject value={useMemo(() => ({ cluster, comparedWith }), [cluster, comparedWith])}>
      <FirstResults value={excerpt}>{children}</FirstResults>
    </PageSubject>
  );
}
