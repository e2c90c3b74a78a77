// What the lab module tells the page (src/web/lab/state.rs and progress.rs), and the page's own interface.

/** A setting or a parameter, as a control. */
interface Field {
  name: string;
  label: string;
  value: string;
  help: string;
  /** Each choice's value and title; empty when the value is typed. */
  choices: [string, string][];
}

interface RacerState {
  /** Unique among the racers, unless two are set alike. */
  label: string;
  title: string;
  /** The optimizer's name in a link, or `custom`. */
  name: string;
  opt: string;
  lr: string;
  colour: string;
  dash: [number, number] | null;
  rule: string | null;
  about: string;
  source: string;
  /** Each mid-run change, in words. */
  edits: string[];
}

interface LabState {
  settings: Record<string, string>;
  /** The settings that apply to this problem. */
  controls: Field[];
  extras: Record<string, string>;
  landscape: boolean;
  question: string;
  job: string;
  costMeaning: string;
  /** Each colour of the maps, after its meaning. */
  legend: [string, string][];
  racers: RacerState[];
  canAdd: boolean;
}

interface RacerProgress {
  divergedAt: number | null;
  /** The card's two figures, each after its name. */
  scores: [string, string][];
}

interface LabProgress {
  step: number;
  steps: number;
  playing: boolean;
  /** Racers are being brought to `step`; `reached` is where the last of them is. */
  busy: boolean;
  reached: number;
  verdict: string;
  selected: number;
  ratioMeans: string;
  /** Given once, when an opened link has been replayed to its step. */
  replay: { matches: boolean; message: string } | null;
  racers: RacerProgress[];
}

interface Report {
  link: string;
  runs: Record<string, unknown>[];
}

interface Window {
  magrad: {
    run(
      link?: string,
      options?: { draw?: boolean; weights?: boolean; dataset?: Uint8Array },
    ): Promise<Report>;
  };
}
