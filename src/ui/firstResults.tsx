import { LoaderCircle } from 'lucide-react';
import { createContext } from 'react';
import type { Excerpt } from '../model/firstResults';
import { formatNumber } from '../model/text';

/** Set while a page shows first results. It then sums nothing up, calls nothing empty, and offers no export. */
export const FirstResults = createContext<Excerpt | undefined>(undefined);

export const StillWorking = ({ namespaces, of }: Excerpt) => (
  <p className="still-working" role="status">
    <LoaderCircle className="spin" size={15} aria-hidden />
    {`Still working. This counts the cluster-wide rights, but only ${formatNumber(namespaces)} of ${formatNumber(of)} namespaces, so anyone may turn out to have more.`}
  </p>
);
