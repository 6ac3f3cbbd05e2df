import { clsx } from 'clsx';
import {
  Ban,
  ChevronRight,
  CircleHelp,
  GitCompareArrows,
  type LucideIcon,
  RefreshCw,
  ShieldAlert,
  Tag,
  TriangleAlert,
} from 'lucide-react';
import { escapeControls, formatNumber } from '../../model/text';
import { useView } from '../../state/view';
import { CellView } from '../../ui/content';
import { Loading } from '../../ui/controls';
import type { Figure } from './figure';
import type { KeyFigure } from './keyFigures';
import type { FindingFigure, Suggestion, SuggestionTopic } from './suggestions';

const amountOf = ({ amount, isFloor }: Figure) =>
  isFloor && !amount ? 'none found' : `${formatNumber(amount)}${isFloor ? '+' : ''}`;

const hintOf = ({ isFloor }: Figure) => (isFloor ? 'There may be more: not everything was read' : undefined);

const ICONS: Record<SuggestionTopic, LucideIcon> = {
  'new-admins': GitCompareArrows,
  critical: ShieldAlert,
  high: ShieldAlert,
  medium: ShieldAlert,
  refused: Ban,
  breaks: TriangleAlert,
  change: Tag,
  syncer: RefreshCw,
  review: CircleHelp,
  unknown: CircleHelp,
};

/** Keeps its room while the figures are computed, so that the map does not move. A first result fills it only with what it has found. */
export function KeyFigures({ figures, isFirst }: { figures: KeyFigure[] | undefined; isFirst?: boolean }) {
  const { href } = useView();
  return (
    <ul className="key-figures" aria-label="Key figures">
      {figures
        ? figures.map(({ id, isAtLeast, value, label, note, change, link }) => (
            <li key={id}>
              {isFirst && (!isAtLeast || id === 'namespaces') ? (
                <Loading />
              ) : (
                <a href={href(link)}>
                  <strong>
                    {isAtLeast && <span>At least </span>}
                    {value}
                  </strong>{' '}
                  {label} {note && <small>{escapeControls(note)}</small>}{' '}
                  {change && <small className={change.tone}>{change.text}</small>}
                </a>
              )}
            </li>
          ))
        : [1, 2, 3, 4].map((place) => <li key={place} />)}
    </ul>
  );
}

export function Steps({ steps }: { steps: Suggestion[] }) {
  const { href } = useView();
  return (
    <ol className="first-steps">
      {steps.map((step) => {
        const Icon = ICONS[step.topic];
        return (
          <li key={step.topic}>
            <a href={href(step.link)}>
              <span className={`emblem ${step.tone}`}>
                <Icon size={17} aria-hidden />
              </span>
              <span className="grow">
                <strong>{`${step.isFloor ? 'At least ' : ''}${formatNumber(step.amount)} ${step.label}`}</strong>{' '}
                <small>{escapeControls(step.detail)}</small>
              </span>
              <ChevronRight size={16} aria-hidden />
            </a>
          </li>
        );
      })}
    </ol>
  );
}

export function Bars({ figures }: { figures: Figure[] }) {
  const { href } = useView();
  const most = Math.max(1, ...figures.map(({ amount }) => amount));
  return (
    <ul className="tallies bars">
      {figures.map((figure) => (
        <li key={figure.id}>
          <a href={href(figure.link)} title={hintOf(figure)}>
            <span>{figure.label}</span>{' '}
            <span className="track">
              <span
                className={clsx(figure.tone, { open: figure.isFloor })}
                style={{ width: `${(100 * figure.amount) / most}%` }}
              />
            </span>
            <strong>{amountOf(figure)}</strong>
          </a>
        </li>
      ))}
    </ul>
  );
}

export function Counts({ figures }: { figures: Figure[] }) {
  const { href } = useView();
  return (
    <ul className="tallies">
      {figures.map((figure) => (
        <li key={figure.id}>
          <a href={href(figure.link)} title={hintOf(figure)}>
            <span className="grow">{figure.label}</span> <strong>{amountOf(figure)}</strong>
          </a>
        </li>
      ))}
    </ul>
  );
}

export function FindingGroups({ groups }: { groups: FindingFigure[] }) {
  const { href } = useView();
  return (
    <ul className="tallies">
      {groups.map((group) => (
        <li key={group.id}>
          <a href={href(group.link)}>
            <CellView cell={{ text: group.severity, tone: group.tone }} /> <span className="grow">{group.label}</span>{' '}
            {group.newOnes > 0 && <CellView cell={{ text: `${formatNumber(group.newOnes)} new`, tone: 'info' }} />}{' '}
            <strong>{amountOf(group)}</strong>
          </a>
        </li>
      ))}
    </ul>
  );
}
