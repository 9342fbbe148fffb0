import type { Text } from "@codemirror/state";

/** A place in a file as the simulator counts it: from 1, columns in whole characters. */
export interface Place {
  line: number;
  column: number;
}

export interface Mark {
  from: Place;
  to: Place;
  severity: "error" | "warning" | "info";
  message: string;
}

export interface Review {
  marks: Mark[];
  /** Lines whose text is not what was last applied. */
  unapplied: number[];
}

export interface Suggestions {
  /** Where the word being completed begins. */
  column: number;
  options: { label: string; insert: string; detail: string; info: string }[];
}

export interface Explanation {
  title: string;
  paragraphs: string[];
}

interface Answers {
  edited: null;
  apply: null;
  review: Review;
  complete: Suggestions | null;
  hover: Explanation | null;
}

/** The one way into the app: a question about a file's text, answered in JSON. */
export type Host = (question: keyof Answers, text: string, line: number, column: number) => string;

export function ask<Q extends keyof Answers>(host: Host, question: Q, doc: Text, offset = 0): Answers[Q] {
  const { line, column } = placeAt(doc, offset);
  return JSON.parse(host(question, doc.toString(), line, column)) as Answers[Q];
}

// The editor counts UTF-16 units and the simulator counts characters. These two are the only conversions.

export function offsetAt(doc: Text, place: Place): number {
  const line = doc.line(Math.min(Math.max(place.line, 1), doc.lines));
  const before = Array.from(line.text).slice(0, Math.max(place.column - 1, 0));
  return line.from + before.join("").length;
}

function placeAt(doc: Text, offset: number): Place {
  const line = doc.lineAt(offset);
  return { line: line.number, column: Array.from(line.text.slice(0, offset - line.from)).length + 1 };
}
