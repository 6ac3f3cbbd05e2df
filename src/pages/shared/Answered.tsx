import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useView } from '../../state/view';
import { Banner, Loading } from '../../ui/controls';

/** Shows an answer once it is there, or why there is none. */
export function Answered<T>({ query, children }: { query: UseQueryResult<T>; children(answer: T): ReactNode }) {
  const { home, href } = useView();
  if (query.error) {
    return (
      <Banner tone="bad" text={query.error.message}>
        <a className="button" href={href({ path: home })}>
          Start over
        </a>
      </Banner>
    );
  }
  return query.data === undefined ? <Loading /> : children(query.data);
}
