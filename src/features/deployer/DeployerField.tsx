import { useAnswer } from '../../state/answers';
import { Field } from '../../ui/controls';

export function DeployerField({ as }: { as?: string }) {
  return (
    <Field
      label="Who applies the manifests"
      name="as"
      required
      defaultValue={as}
      placeholder="a user, or an account as ci/deployer"
      suggestions={useAnswer('deployerChoices').data?.deployers}
    />
  );
}
