import type { Text } from "@codemirror/state";

// Every offset here counts UTF-16 units. The app converts from its own bytes before it answers.

interface Review {
  marks: { from: number; to: number; severity: "error" | "warning" | "info"; message: string }[];
  /** Lines, from 1, whose text is not what was last applied. */
  unapplied: number[];
}

interface Suggestions {
  from: number;
  options: { label: string; apply: string; detail: string; info: string }[];
}

interface Explanation {
  from: number;
  to: number;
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

/** The one way into the app: a question about a place in a file's text, answered in JSON. */
export type Host = (question: keyof Answers, text: string, offset: number) => string;

export function ask<Q extends keyof Answers>(host: Host, question: Q, doc: Text, offset = 0): Answers[Q] {
  return JSON.parse(host(question, doc.toString(), offset)) as Answers[Q];
}

/** An element for text in which `backticks` mark code. The text is never read as markup. */
export function paragraph(text: string): HTMLElement {
  const element = document.createElement("p");
  text.split("`").forEach((part, index) => {
    element.appendChild(document.createElement(index % 2 ? "code" : "span")).textContent = part;
  });
  return element;
}
