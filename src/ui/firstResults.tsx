import { LoaderCircle } from 'lucide-react';
import { createContext } from 'react';
import type { Excerpt } from '../model/firstResults';
import { formatNumber } from '../model/text';

/** Set while a page shows first results. It then sums nothing up, calls nothing empty, and offers no export. */
export const FirstResults = createContext<Excerpt | undefined>(undefined);

export const StillWorking = ({ namespaces, of }: Excerpt) => (
  <span className="still-working" role="status">
    <LoaderCircle className="spin" size={13} aria-hidden />
    {`First results, from ${formatNumber(namespaces)} of ${formatNumber(of)} namespaces. Working out the rest…`}
  </span>
);
