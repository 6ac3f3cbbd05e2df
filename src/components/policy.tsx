import { FileCheck, X } from 'lucide-react';
import { lazy, Suspense, useState } from 'react';
import { escapeControls } from '../model/text';
import { useAnswer } from '../state/answers';
import { setOwnFile } from '../state/loading';
import { useView } from '../state/view';
import { Button, FileButton } from '../ui/controls';

const AcceptRisk = lazy(() => import('./AcceptRisk'));

export function PolicyButton() {
  const { policy } = useAnswer('clusterInfo').data ?? {};
  return (
    <>
      <FileButton icon={FileCheck} quiet title="Open a policy file" onFiles={([file]) => setOwnFile('policy', file)}>
        {policy ? `Policy: ${escapeControls(policy)}` : 'Open a policy'}
      </FileButton>
      {policy && <Button icon={X} label="Close the policy" quiet onClick={() => setOwnFile('policy')} />}
    </>
  );
}

/** For a table whose cells select the id of a risk: what to do on that, and the dialog to show. */
export function useAccepting() {
  const [id, setId] = useState<string>();
  const isHidden = Boolean(useView().options.hideNames);
  const dialog = id && (
    <Suspense>
      <AcceptRisk id={id} isHidden={isHidden} onClose={() => setId(undefined)} />
    </Suspense>
  );
  return [setId, dialog] as const;
}
