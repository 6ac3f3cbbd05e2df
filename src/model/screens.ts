import { after } from './text';
import type { Params } from './view';

export interface ScreenInfo {
  /** The component that draws it, which a file named …Page.tsx in its topic's folder exports. */
  page: string;
  /** The questions that take the parameters of its address. Hiding names goes by what they declare. */
  questions: string[];
  /** Its name in the rail and the topic that it stands under, or else the screen that it is reached from. */
  menu?: string;
  topic?: 'Pod Security' | 'Access' | 'Gardener';
  under?: string;
  /** What a cluster must have for the rail to offer it. */
  needs?: 'hasSccs' | 'isGarden' | 'hasSeveral';
  /** The component that draws it for all open clusters at once, where there is one. */
  across?: string;
}

/** Every screen, by its address, in the order of the rail. The router, the rail and hidden links all read this. */
export const SCREENS: Record<string, ScreenInfo> = {
  '/clusters': { page: 'ClustersPage', across: 'ClustersPage', menu: 'Clusters', needs: 'hasSeveral', questions: [] },
  '/': { page: 'OverviewPage', menu: 'Overview', questions: ['overview'] },
  '/holders': { page: 'HoldersPage', under: '/', questions: ['holders'] },
  '/findings': { page: 'FindingsPage', across: 'FindingsAcrossPage', menu: 'Findings', questions: ['findingGroup'] },
  '/changes': { page: 'ChangesPage', menu: 'Changes', questions: ['changesGraph'] },

  '/namespaces': {
    page: 'NamespacesPage',
    menu: 'Namespaces',
    topic: 'Pod Security',
    questions: ['namespaces', 'plan'],
  },
  '/namespaces/:name': { page: 'NamespacePage', under: '/namespaces', questions: ['levelPreview', 'sccGraph'] },
  '/workload': { page: 'WorkloadPage', under: '/namespaces', questions: ['workloadAdmission'] },
  '/restrict': { page: 'RestrictPage', under: '/namespaces', questions: ['restrict'] },
  '/sccs': { page: 'SccsPage', menu: 'SCCs', topic: 'Pod Security', needs: 'hasSccs', questions: ['sccGraph'] },
  '/plan': { page: 'PlanPage', menu: 'Label plan', topic: 'Pod Security', questions: ['plan'] },

  '/access': {
    page: 'AccessPage',
    across: 'AccessAcrossPage',
    menu: 'Who can',
    topic: 'Access',
    questions: ['whoCan', 'canI'],
  },
  '/why': { page: 'WhyPage', under: '/access', questions: ['why'] },
  '/paths': { page: 'PathsPage', menu: 'Escalation paths', topic: 'Access', questions: ['pathsGraph', 'pathsFrom'] },
  '/review': {
    page: 'ReviewPage',
    across: 'ReviewAcrossPage',
    menu: 'People',
    topic: 'Access',
    questions: ['review', 'reviewGrants'],
  },
  '/offboard': { page: 'OffboardPage', across: 'OffboardAcrossPage', under: '/review', questions: ['offboard'] },
  '/subjects': { page: 'SubjectsPage', menu: 'Accounts and groups', topic: 'Access', questions: ['subjects'] },
  '/roles': { page: 'RolesPage', menu: 'Roles', topic: 'Access', questions: ['roles'] },
  '/deployer': { page: 'DeployerPage', menu: 'Deployer role', topic: 'Access', questions: ['deployerRole'] },
  '/object': { page: 'ObjectPage', under: '/subjects', questions: ['object'] },
  '/usage': { page: 'UsagePage', menu: 'Audit log', topic: 'Access', questions: ['usage', 'objectUsage'] },

  '/seeds': {
    page: 'SeedsPage',
    menu: 'Seeds',
    topic: 'Gardener',
    needs: 'isGarden',
    questions: ['seedMatrix', 'seedStages', 'seedGraph', 'seeds'],
  },
  '/seed': { page: 'SeedPage', under: '/seeds', questions: ['seed', 'seedReach', 'seedGraph'] },
  '/shoot': { page: 'ShootPage', under: '/seeds', questions: ['shoot'] },

  '/sources': { page: 'SourcesPage', across: 'SourcesAcrossPage', questions: [] },
};

/** The key in `SCREENS` of an address. */
export const routeOf = (path: string): string =>
  after(path, '/namespaces/') ? '/namespaces/:name' : Object.hasOwn(SCREENS, path) ? path : '/';

/** The screen of the rail that an address belongs to. It needs no name, so it can be shown while names are hidden. */
export function homeOf(path: string, { ref }: Params): string {
  if (path === '/object' && /^(Cluster)?Role(Binding)?\//.test(ref ?? '')) return '/roles';
  return SCREENS[routeOf(path)]?.under ?? routeOf(path);
}
