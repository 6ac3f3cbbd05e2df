import { useState } from 'react';
import { exportCommands, isNamespaceName } from '../model/exportCommands';
import type { Platform } from '../model/kinds';
import { Code } from '../ui/content';
import { choicesOf, Field, Segments } from '../ui/controls';
import { Panel } from '../ui/page';

const PLATFORMS: Platform[] = ['Kubernetes', 'OpenShift', 'Gardener'];

export function ExportCommands() {
  const [platform, setPlatform] = useState<Platform>('Kubernetes');
  const [namespace, setNamespace] = useState('');
  return (
    <Panel
      title="Export a cluster"
      actions={
        <Segments
          label="Platform"
          choices={choicesOf(PLATFORMS)}
          value={platform}
          onChange={(id) => setPlatform(id as Platform)}
        />
      }
    >
      <p>With Grantmap installed, one command saves a snapshot, without environment variables:</p>
      <Code text="grantmap snapshot > cluster.json" what="Command" />
      <p>With kubectl alone, in a POSIX shell:</p>
      <Field
        label="Your namespace, if you may read only one"
        placeholder="shop"
        value={namespace}
        onChange={({ target }) => setNamespace(target.value.trim())}
      />
      {!namespace || isNamespaceName(namespace) ? (
        <Code text={exportCommands(platform, namespace || undefined).join('\n')} what="Commands" />
      ) : (
        <p role="status">A namespace’s name has lower-case letters and digits, with dashes only between them.</p>
      )}
      <small>
        Where kubectl says “Forbidden”, that kind stays unknown and the rest loads. A kubectl export holds the
        containers’ environment variables and arguments; a snapshot does not. To read a cluster live, run{' '}
        <span className="mono">grantmap</span>.
      </small>
    </Panel>
  );
}
