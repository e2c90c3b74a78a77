// What the table reader tells the page (src/import/preview.rs and choices.rs).

interface ReadOptions {
  sheet?: string;
  header?: boolean;
  decimal?: string;
  missing?: string[];
  dates?: string;
  match_case?: boolean;
  drop_gaps?: boolean;
  keep_copies?: boolean;
  skip_uneven_rows?: boolean;
}

interface TableChoices {
  label: number;
  regression: boolean;
  /** Each is "number", "category" or "unused". */
  roles: string[];
}

interface ColumnPreview {
  name: string;
  description: string;
  cells: (string | null)[];
  has_fault: boolean;
}

interface TablePreview {
  sheets: { names: string[]; chosen: number };
  has_header: boolean;
  choices: TableChoices;
  columns: ColumnPreview[];
  row_numbers: number[];
  summary: string | null;
  notes: string[];
  fault: string | null;
}
