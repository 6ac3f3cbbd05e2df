import { escapeControls } from '../../model/text';
import type { Warning } from '../../model/view';
import { useView } from '../../state/view';
import { Banner } from '../../ui/controls';

/** Stands above an answer that needs care, as where its question may not be the one that was meant. */
export function Warnings({ warnings }: { warnings: Warning[] }) {
  const { path, params, href } = useView();
  return warnings.map(({ text, instead = [] }) => (
    <Banner key={text} tone="warn" text={text}>
      {instead.map(({ label, params: changes }) => (
        <a key={label} className="button" href={href({ path, params: { ...params, ...changes } })}>
          Ask about {escapeControls(label)}
        </a>
      ))}
    </Banner>
  ));
}
