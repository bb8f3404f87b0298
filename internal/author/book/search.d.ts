// What search.js is given by the scripts before it.

/** A section of a page: entry in index.go. */
interface Section {
  address: string;
  page: string;
  isSheet: boolean;
  heading: string;
  terms?: string[];
  results?: string[];
  passages?: string[];
  code?: string[];
}

declare const sections: Section[];

declare class MiniSearch {
  constructor(options: object);
  addAll(documents: object[]): void;
  search(query: object, options?: object): { id: number; score: number; terms: string[] }[];
}

declare var typeset: (root: ParentNode) => void;
