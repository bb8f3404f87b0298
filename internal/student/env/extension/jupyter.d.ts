// The little of JupyterLab's interface that the extension uses.

export interface Signal<T = unknown> {
  connect(slot: (sender: unknown, value: T) => void): void;
}

/** A cell as a notebook's file holds it. */
export interface SavedCell {
  cell_type: string;
  id: string;
  source: string | string[];
  metadata: {nbgrader?: {grade_id?: string; solution?: boolean}};
  outputs?: {data?: Record<string, string | string[]>}[];
}

export interface SavedNotebook {
  cells: SavedCell[];
  metadata: {crib?: {chapter: string; kind: string}};
}

export interface CellModel {
  id: string;
  type: string;
  sharedModel: {getSource(): string};
  attachments?: {keys: string[]};
  getMetadata(key: "nbgrader"): SavedCell["metadata"]["nbgrader"];
}

export interface Entry<Content = unknown> {
  name: string;
  path: string;
  last_modified: string;
  writable: boolean;
  content: Content;
}

export interface Kernel {
  name: string;
  requestExecute(content: unknown, disposeOnDone?: boolean, metadata?: {cellId?: string; crib?: unknown}): unknown;
}

export interface Context {
  path: string;
  ready: Promise<void>;
  isDisposed: boolean;
  contentsModel: Entry;
  saveState: Signal<"started" | "failed" | "completed">;
  model: {
    cells: Iterable<CellModel>;
    collaborative?: boolean;
    dirty: boolean;
    contentChanged: Signal;
    getMetadata(key: "crib"): SavedNotebook["metadata"]["crib"];
    toJSON(): SavedNotebook;
  };
  sessionContext: {session: {kernel: Kernel | null} | null; kernelChanged: Signal};
  save(): Promise<void>;
  revert(): Promise<void>;
}

export interface Panel {
  node: HTMLElement;
  context: Context;
  isDisposed: boolean;
  isVisible: boolean;
  title: {dataset: Record<string, string>};
  content: {mode: string; widgets: {node: HTMLElement; model: CellModel; ready: Promise<void>}[]};
}

export interface App {
  commands: {execute(command: string, args: object): Promise<unknown>; isToggled(command: string): boolean};
  docRegistry: {addWidgetExtension(factory: string, extension: {createNew(panel: Panel, context: Context): void}): void};
  shell: {currentChanged: Signal};
  serviceManager: {
    contents: {
      fileChanged: Signal;
      get<Content>(path: string, options?: {content?: boolean}): Promise<Entry<Content>>;
      save(path: string, entry: {type: string; format?: string; content?: unknown}): Promise<unknown>;
    };
  };
}
