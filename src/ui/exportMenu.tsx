import { Download } from 'lucide-react';
import { createContext, type RefObject, use, useLayoutEffect, useRef, useState } from 'react';
import { escapeControls } from '../model/text';
import { Menu, type MenuGroup } from './overlays';

/** What one answer on a page can be exported as. */
export interface Exportable extends MenuGroup {
  /** It is what the page is about, and comes first. */
  isMain?: boolean;
}

type Offer = RefObject<Exportable | undefined>;

/** Adds an offer to the page's Export menu, and returns how to take it out. */
export const OfferExport = createContext<(offer: Offer) => () => void>(() => () => undefined);

/** Puts an answer's exports into the one Export menu of its page. */
export function useExport(exportable: Exportable | undefined): void {
  const latest = useRef(exportable);
  const [offer, isOffered] = [use(OfferExport), Boolean(exportable)];
  useLayoutEffect(() => {
    latest.current = exportable;
  });
  useLayoutEffect(() => (isOffered ? offer(latest) : undefined), [offer, isOffered]);
}

/** The value for `OfferExport`, and the menu of all that was offered. */
export function useExportMenu() {
  const [offers, setOffers] = useState<Offer[]>([]);
  const [offer] = useState(() => (added: Offer) => {
    setOffers((all) => [...all, added]);
    return () => setOffers((all) => all.filter((each) => each !== added));
  });
  const groups = () =>
    offers
      .flatMap(({ current }) => current ?? [])
      .sort((a, b) => Number(Boolean(b.isMain)) - Number(Boolean(a.isMain)))
      .map(({ title, items }) => ({ title: escapeControls(title), items }));
  return { offer, menu: offers.length > 0 && <Menu label="Export" icon={Download} items={groups} /> };
}
