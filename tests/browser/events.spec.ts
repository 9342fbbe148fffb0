import { seriousFindings } from "./axe";
import { expect, test } from "./sai";
import * as w from "./workbench";

const EVENTS = `apiVersion: argoproj.io/v1alpha1
kind: EventBus
metadata: {name: default}
spec: {jetstream: {version: latest}}
---
apiVersion: argoproj.io/v1alpha1
kind: EventSource
metadata: {name: hook}
spec:
  service: {ports: [{port: 12000}]}
  webhook: {push: {port: "12000", endpoint: /push, method: POST}}
---
apiVersion: argoproj.io/v1alpha1
kind: Sensor
metadata: {name: starter}
spec:
  dependencies:
  - name: push
    eventSourceName: hook
    eventName: push
    filters: {data: [{path: body.ref, type: string, value: [main]}]}
  triggers:
  - template:
      name: note
      k8s: {source: {resource: {apiVersion: v1, kind: ConfigMap, metadata: {name: pushed}}}}
`;

test("each event's way shows where it ended and why", async ({ page }) => {
  await w.openSandbox(page);
  await w.newFile(page, "events", EVENTS);
  await w.apply(page);
  await w.settle(page);
  for (const ref of ["dev", "main"]) {
    await w.run(page, `curl --json '{"ref": "${ref}"}' hook-eventsource-svc:12000/push`);
    await w.settle(page);
  }
  await w.showTab(page, "그림");
  const ways = page.locator("[data-panel=events] .event-way");
  await expect(ways.nth(0)).toContainText("ConfigMap/pushed");
  await expect(ways.nth(1)).toContainText("body.ref 값은 dev");
  await expect(page.locator("[data-panel=events]")).toContainText("권한은 시뮬레이션하지 않습니다");
  expect(await seriousFindings(page)).toEqual([]);
});
