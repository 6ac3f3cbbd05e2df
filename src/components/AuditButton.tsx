import { ScrollText, X } from 'lucide-react';
import { escapeControls } from '../model/text';
import { useAnswer } from '../state/answers';
import { closeAudit, openAudit, uploadsOf } from '../state/loading';
import { Button, FileButton } from '../ui/controls';

export function AuditButton({ primary }: { primary?: boolean }) {
  const { audit } = useAnswer('clusterInfo').data ?? {};
  return (
    <>
      <FileButton
        icon={ScrollText}
        primary={primary}
        title={audit && `Now open: ${escapeControls(audit)}`}
        onFiles={(files) => openAudit(uploadsOf(files))}
      >
        {audit ? 'Change audit log' : 'Open an audit log'}
      </FileButton>
      {audit && <Button icon={X} label="Close the audit log" onClick={closeAudit} />}
    </>
  );
}
