// Runs for the pictures to draw, opened as a learner opens a shared link.
import { deflateSync } from "node:zlib";
import type { Locator, Page } from "@playwright/test";
import { expect } from "./sai";
import { showTab } from "./workbench";

export interface Run {
  world?: object;
  files: Record<string, string>;
  /** Commands, and waits such as `10s`. */
  steps: string[];
}

/** Opens one run, or several as branches. */
export async function open(page: Page, ...runs: Run[]): Promise<void> {
  const branches = runs.map(({ steps, ...rest }) => ({
    scenario: 1,
    ...rest,
    steps: steps.map((step) => (/^\d/.test(step) ? { wait: step } : { run: step })),
  }));
  const work = { link: { drafts: {}, run: { branch: 0, branches } } };
  const packed = deflateSync(JSON.stringify({ sai: 1, name: "", packs: [], progress: {}, work }));
  await page.goto(`./#/s/1.${packed.toString("base64url")}.end`);
  await expect(page.getByText("받은 그대로 다시 열기")).toBeAttached({ timeout: 30_000 });
  await showTab(page, "그림");
}

export const part = (within: Page | Locator, name: string | RegExp): Locator =>
  within.getByRole("group", { name, exact: true });
export const gap = (page: Page): Locator => part(page.locator(".gap-pane"), /^선언과 동작/);
export const panel = (page: Page, name: string): Locator => page.locator(`[data-panel="${name}"]`);

const manifest = (kind: string, name: string, spec: object, namespace?: string): string =>
  JSON.stringify({ apiVersion: "argoproj.io/v1alpha1", kind, metadata: { name, namespace }, spec }, null, 1);

export function rollout(strategy: object, { name = "web", image = "web:v1", replicas = 3 } = {}): string {
  const labels = { app: name };
  const template = { metadata: { labels }, spec: { containers: [{ name: "app", image }] } };
  return manifest("Rollout", name, { replicas, selector: { matchLabels: labels }, template, strategy });
}

export const service = `apiVersion: v1
kind: Service
metadata: {name: web}
spec: {selector: {app: web}, ports: [{port: 80}]}
`;

export const check = manifest("AnalysisTemplate", "check", {
  metrics: [
    {
      name: "error-rate",
      interval: "20s",
      count: 5,
      failureLimit: 2,
      successCondition: "result[0] < 0.05",
      provider: { prometheus: { address: "http://prometheus:9090", query: "error_ratio" } },
    },
  ],
});

export const application = manifest(
  "Application",
  "shop",
  {
    project: "default",
    source: { repoURL: "https://git.example.com/shop.git", targetRevision: "main", path: "deploy" },
    destination: { server: "https://kubernetes.default.svc", namespace: "default" },
    syncPolicy: { automated: {} },
  },
  "argocd",
);

export const shell = (script: string, image = "alpine:3"): object => ({ image, command: ["sh", "-c", script] });

export const workflow = (name: string, ...templates: object[]): string =>
  manifest("Workflow", name, { entrypoint: "main", templates });

export const library = (image: string): string =>
  manifest("WorkflowTemplate", "library", {
    templates: [
      { name: "slow", container: shell("sleep 60") },
      { name: "report", container: shell("echo done", image) },
    ],
  });
