import type * as Garden from '../../model/gardenObjects';
import * as known from '../../model/wellKnown';
import { conditions, metadata, only, ownerReferences } from './commonShapes';
import { flag, list, number, object, record, type Shape, text, texts, unlessEmpty } from './shape';

const some = <T extends object>(fields: Parameters<typeof object<T>>[0]) => unlessEmpty(object<T>(fields));

const named = some<Garden.Named>({ name: text, namespace: text });
const typedRef = some<Garden.TypedRef>({ apiVersion: text, kind: text, name: text, namespace: text });
const CREDENTIALS = { credentialsRef: typedRef, secretRef: named, secretName: text };
const credentials = some<Garden.WithCredentials>(CREDENTIALS);
const resources = list(some<Garden.NamedResource>({ resourceRef: typedRef }));
const helm = some<Garden.Helm>({ ociRepository: object({ pullSecretRef: named, caBundleSecretRef: named }) });
const config = some<Garden.GardenletConfig>({ seedConfig: some({ spec: some({ backup: credentials, resources }) }) });

const member = object<Garden.ProjectMember>({
  apiGroup: text,
  kind: text,
  name: text,
  namespace: text,
  role: text,
  roles: texts,
});

const kubeAPIServer = some<Garden.ShootApiServer>({
  auditConfig: some({ auditPolicy: some({ configMapRef: named }) }),
  structuredAuthentication: some({ configMapName: text }),
  structuredAuthorization: some({ configMapName: text, kubeconfigs: list(some({ secretName: text })) }),
});

const withLifecycle = metadata({
  uid: text,
  labels: record(text, (key) => key.startsWith(known.SEED_LABEL_PREFIX) || key.startsWith(known.OLD_SEED_LABEL_PREFIX)),
  annotations: only(known.OPERATION_ANNOTATION, known.ISSUER_ANNOTATION),
  generation: number,
  deletionTimestamp: text,
  finalizers: texts,
  ownerReferences,
});

type Objects = Garden.GardenObjectsByKind;

export const GARDEN_SHAPES: { [K in keyof Objects]: Shape<Objects[K]> } = {
  Seed: object<Garden.Seed>({
    metadata: withLifecycle,
    spec: some({
      backup: credentials,
      dns: some({ provider: credentials, internal: credentials, defaults: list(credentials) }),
      resources,
      settings: some({ scheduling: some({ visible: flag }) }),
    }),
    status: object({
      gardener: object({ version: text }),
      observedGeneration: number,
      conditions: conditions('GardenletReady', 'SeedSystemComponentsHealthy'),
      clientCertificateExpirationTimestamp: text,
    }),
  }),
  Shoot: object<Garden.Shoot>({
    metadata: withLifecycle,
    spec: object({
      seedName: text,
      exposureClassName: text,
      cloudProfile: typedRef,
      cloudProfileName: text,
      secretBindingName: text,
      credentialsBindingName: text,
      dns: some({ providers: list(credentials) }),
      resources,
      kubernetes: some({ kubeAPIServer }),
    }),
    status: object({ seedName: text, constraints: conditions('ReadyForMigration') }),
  }),
  ManagedSeed: object<Garden.ManagedSeed>({
    metadata: withLifecycle,
    spec: object({ shoot: named, gardenlet: some({ bootstrap: text, config }) }),
  }),
  Gardenlet: object<Garden.Gardenlet>({
    metadata: metadata({ annotations: only(known.OPERATION_ANNOTATION) }),
    spec: object({ config, deployment: some({ helm }) }),
  }),
  BackupBucket: object<Garden.BackupBucket>({
    metadata: metadata(),
    spec: object({ ...CREDENTIALS, seedName: text, shootRef: named }),
    status: some({ generatedSecretRef: named }),
  }),
  BackupEntry: object<Garden.BackupEntry>({
    metadata: metadata({ ownerReferences, deletionTimestamp: text }),
    spec: object({ seedName: text, bucketName: text }),
    status: some({ seedName: text }),
  }),
  ControllerInstallation: object<Garden.ControllerInstallation>({
    metadata: metadata(),
    spec: object({ seedRef: named, shootRef: named, deploymentRef: named }),
  }),
  ControllerDeployment: object<Garden.ControllerDeployment>({ metadata: metadata(), helm, resources }),
  Project: object<Objects['Project']>({
    metadata: metadata(),
    spec: object({ namespace: text, owner: member, members: list(member) }),
  }),
  SecretBinding: object<Objects['SecretBinding']>({ metadata: metadata(), secretRef: named }),
  CredentialsBinding: object<Objects['CredentialsBinding']>({ metadata: metadata(), credentialsRef: typedRef }),
  Bastion: object<Objects['Bastion']>({ metadata: metadata(), spec: object({ seedName: text }) }),
};
