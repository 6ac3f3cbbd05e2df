/** The demo's clusters. The first is the demo, for whatever asks about one cluster. */
export const DEMO_CLUSTERS = [
  { id: 'shop', name: 'Demo shop' },
  { id: 'shop-us', name: 'Demo shop US' },
  { id: 'staging', name: 'Demo staging' },
] as const;

export type DemoId = (typeof DEMO_CLUSTERS)[number]['id'];
