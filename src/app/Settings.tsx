import { FileCog, SlidersHorizontal, X } from 'lucide-react';
import { unique } from '../model/collections';
import { escapeControls } from '../model/text';
import { useAnswer } from '../state/answers';
import { setOwnFile } from '../state/loading';
import { THEMES, useTheme } from '../state/theme';
import { useView } from '../state/view';
import { Button, choicesOf, FileButton, Segments, Select, Toggle } from '../ui/controls';
import { Popup } from '../ui/overlays';
import { useHideNames } from './useHideNames';

const trigger = (
  <button type="button" className="entry" title="Settings">
    <SlidersHorizontal size={16} aria-hidden />
    <span>Settings</span>
  </button>
);

export function Settings() {
  const { options, setOptions, isAboutAll } = useView();
  const hideNames = useHideNames();
  const theme = useTheme(({ choice }) => choice);
  const info = useAnswer('clusterInfo').data;
  const { switches = [], admissionConfig } = (isAboutAll ? undefined : info) ?? {};
  return (
    <Popup label="Settings" trigger={trigger}>
      <Segments
        label="Theme"
        choices={choicesOf(THEMES)}
        value={theme}
        onChange={(choice) => useTheme.setState({ choice: choice as typeof theme })}
      />
      <div>
        <Toggle label="Hide names" checked={Boolean(options.hideNames)} onChange={hideNames} />
        <small>Replaces your own names with made-up ones, on screen and in every export.</small>
      </div>
      {switches.map(
        ({ id, name, value, basis, why, choices, unset = basis === 'assumed' ? `${value} (assumed)` : value }) => (
          <div key={id}>
            <Select
              label={name}
              value={options[id]}
              choices={[
                { id: '', name: options[id] ? 'As the cluster shows' : unset },
                ...choicesOf(unique([...choices, ...(options[id] ? [options[id]] : [])])),
              ]}
              onChange={(chosen) => setOptions({ [id]: chosen || undefined })}
            />
            <small>{escapeControls(why)}</small>
            {id === 'podSecurityDefault' && (
              <div className="row">
                <FileButton icon={FileCog} onFiles={([file]) => setOwnFile('admissionConfig', file)}>
                  Open an admission configuration
                </FileButton>
                {admissionConfig && (
                  <Button
                    icon={X}
                    label="Close the admission configuration"
                    onClick={() => setOwnFile('admissionConfig')}
                  />
                )}
              </div>
            )}
          </div>
        ),
      )}
    </Popup>
  );
}
