import type { Base, Condition } from './objects';

/** Gardener's kinds, cut down to what they refer to. */
export interface Named {
  name?: string;
  namespace?: string;
}

export interface TypedRef extends Named {
  apiVersion?: string;
  kind?: string;
}

/** `secretRef` and `secretName` are the forms of earlier releases. */
export interface WithCredentials {
  credentialsRef?: TypedRef;
  secretRef?: Named;
  secretName?: string;
}

export interface NamedResource {
  resourceRef?: TypedRef;
}

export interface SeedSpec {
  backup?: WithCredentials;
  dns?: { provider?: WithCredentials; internal?: WithCredentials; defaults?: WithCredentials[] };
  resources?: NamedResource[];
  settings?: { scheduling?: { visible?: boolean } };
}

export interface Seed extends Base<'Seed'> {
  spec?: SeedSpec;
  status?: {
    gardener?: { version?: string };
    observedGeneration?: number;
    conditions?: Condition[];
    clientCertificateExpirationTimestamp?: string;
  };
}

export interface ShootApiServer {
  auditConfig?: { auditPolicy?: { configMapRef?: Named } };
  structuredAuthentication?: { configMapName?: string };
  structuredAuthorization?: { configMapName?: string; kubeconfigs?: { secretName?: string }[] };
}

export interface Shoot extends Base<'Shoot'> {
  spec?: {
    seedName?: string;
    exposureClassName?: string;
    cloudProfile?: TypedRef;
    cloudProfileName?: string;
    secretBindingName?: string;
    credentialsBindingName?: string;
    dns?: { providers?: WithCredentials[] };
    resources?: NamedResource[];
    kubernetes?: { kubeAPIServer?: ShootApiServer };
  };
  status?: { seedName?: string; constraints?: Condition[] };
}

export interface GardenletConfig {
  seedConfig?: { spec?: Pick<SeedSpec, 'backup' | 'resources'> };
}

export interface ManagedSeed extends Base<'ManagedSeed'> {
  spec?: { shoot?: Named; gardenlet?: { bootstrap?: string; config?: GardenletConfig } };
}

export interface Helm {
  ociRepository?: { pullSecretRef?: Named; caBundleSecretRef?: Named };
}

export interface Gardenlet extends Base<'Gardenlet'> {
  spec?: { config?: GardenletConfig; deployment?: { helm?: Helm } };
}

export interface BackupBucket extends Base<'BackupBucket'> {
  spec?: WithCredentials & { seedName?: string; shootRef?: Named };
  status?: { generatedSecretRef?: Named };
}

export interface BackupEntry extends Base<'BackupEntry'> {
  spec?: { seedName?: string; bucketName?: string };
  status?: { seedName?: string };
}

export interface ControllerInstallation extends Base<'ControllerInstallation'> {
  spec?: { seedRef?: Named; shootRef?: Named; deploymentRef?: Named };
}

export interface ControllerDeployment extends Base<'ControllerDeployment'> {
  helm?: Helm;
  resources?: NamedResource[];
}

/** With every field that the server stores, since an edit replaces the whole list of members. */
export interface ProjectMember {
  apiGroup?: string;
  kind?: string;
  name?: string;
  namespace?: string;
  role?: string;
  roles?: string[];
}

export interface Project extends Base<'Project'> {
  spec?: { namespace?: string; owner?: ProjectMember; members?: ProjectMember[] };
}

export interface GardenObjectsByKind {
  Seed: Seed;
  Shoot: Shoot;
  ManagedSeed: ManagedSeed;
  BackupBucket: BackupBucket;
  ControllerInstallation: ControllerInstallation;
  Project: Project;
  SecretBinding: Base<'SecretBinding'> & { secretRef?: Named };
  CredentialsBinding: Base<'CredentialsBinding'> & { credentialsRef?: TypedRef };
  BackupEntry: BackupEntry;
  Bastion: Base<'Bastion'> & { spec?: { seedName?: string } };
  ControllerDeployment: ControllerDeployment;
  Gardenlet: Gardenlet;
}

/** Kinds that are never listed, and are known only from references to them. */
export const REFERENCED_KINDS = [
  'Secret',
  'InternalSecret',
  'WorkloadIdentity',
  'ShootState',
  'Lease',
  'CloudProfile',
  'NamespacedCloudProfile',
  'ExposureClass',
];
