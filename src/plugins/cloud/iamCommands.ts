import type { Cloud } from '../../model/iam';

/** A kubeconfig context as each provider's tool names it. Nothing that a shell would act on fits. */
const EKS_CONTEXT = /^arn:[\w-]+:eks:([a-z0-9-]+):\d+:cluster\/(\w[\w-]*)$/;
const GKE_CONTEXT = /^gke_([a-z][a-z0-9-]*)_[a-z0-9-]+_[a-z0-9-]+$/;

function eks(context: string): string[] {
  const [, region, name = 'CLUSTER'] = context.match(EKS_CONTEXT) ?? [];
  const cluster = `--cluster-name ${name}${region ? ` --region ${region}` : ''}`;
  return [
    `aws eks list-access-entries ${cluster} --output json > iam.json`,
    `for arn in $(aws eks list-access-entries ${cluster} --query 'accessEntries[]' --output text); do`,
    `  aws eks describe-access-entry ${cluster} --principal-arn "$arn" --output json`,
    `  aws eks list-associated-access-policies ${cluster} --principal-arn "$arn" --output json`,
    'done >> iam.json',
  ];
}

const gke = (context: string): string[] => [
  `gcloud projects get-ancestors-iam-policy ${context.match(GKE_CONTEXT)?.[1] ?? 'PROJECT'} --format json > iam.json`,
];

const aks = (): string[] => [
  'id=$(az aks show --resource-group GROUP --name CLUSTER --query id --output tsv)',
  'az aks show --resource-group GROUP --name CLUSTER --output json > iam.json',
  'az role assignment list --scope "$id" --include-inherited --output json >> iam.json',
  'az role assignment list --all --output json >> iam.json',
  'az role definition list --output json >> iam.json',
];

/** The commands that write a cloud's IAM into one file. They only read. */
export const iamCommands = (cloud: Cloud, context: string): string =>
  ({ EKS: eks, GKE: gke, AKS: aks })[cloud](context).join('\n');

export const regionOfContext = (context: string): string | undefined => context.match(EKS_CONTEXT)?.[1];
