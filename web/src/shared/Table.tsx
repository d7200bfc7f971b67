import type { ComponentChildren } from "preact";

interface Props<T> {
  label: string;
  rows: readonly T[];
  /** A cell's content, by its column's heading. */
  columns: Record<string, (row: NoInfer<T>) => ComponentChildren>;
  actions?(row: NoInfer<T>): ComponentChildren;
  /** For rows that come and go, so that focus stays with its row. */
  keyOf?(row: T): string;
}

/** On a narrow screen each row becomes a card, whose cells take their labels from `data-label`. */
export function Table<T>({ label, rows, columns, actions, keyOf }: Props<T>) {
  return (
    <table aria-label={label}>
      <thead>
        <tr>
          {Object.keys(columns).map((heading) => (
            <th>{heading}</th>
          ))}
          {actions && <td />}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf?.(row)}>
            {Object.entries(columns).map(([heading, cell]) => (
              <td data-label={heading}>
                <div>{cell(row)}</div>
              </td>
            ))}
            {actions && <td class="actions">{actions(row)}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
