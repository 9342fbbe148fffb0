// The main job from end to end, on YAML that the learner wrote.
import { expect, test } from "./sai";
import * as w from "./workbench";

const LIBRARY = `apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: library
spec:
  templates:
  - name: slow
    container: {image: "alpine:3", command: [sh, -c, sleep 60]}
  - name: report
    container: {image: "report:old", command: [sh, -c, echo done]}
`;

const BUILD = `apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  generateName: build-
spec:
  entrypoint: main
  templates:
  - name: main
    steps:
    - - {name: first, templateRef: {name: library, template: slow}}
    - - {name: second, templateRef: {name: library, template: report}}
`;

test.beforeEach(({ page }) => w.openSandbox(page));

test("after a failed analysis v1 serves while spec.template still says v2", async ({ page }) => {
  await w.releaseBadImage(page);
  await w.nextChangeUntil(page, /실패 3번 > failureLimit 2/);
  await w.settle(page);
  await expect(w.gapCell(page, "spec.template")).toContainText("v2");
  await expect(w.gapCell(page, "요청을 받는 버전")).toContainText("v1");
  await expect(w.gapCell(page, "요청을 받는 버전")).not.toContainText("v2");
  await expect(await w.findField(page, "containers[0].image")).toContainText("image: web:v2");
  await expect(await w.findField(page, "status.phase")).toContainText("phase: Degraded");
});

test("a running Workflow keeps the old image, and the next one takes the new", async ({ page }) => {
  await w.startFrom(page, "빈 클러스터");
  await w.newFile(page, "library.yaml", LIBRARY);
  await w.apply(page);
  await w.newFile(page, "build.yaml", BUILD);
  await expect(page.locator(".apply-bar").first()).toContainText("kubectl create -f build.yaml");
  await w.apply(page);
  await w.stepOnce(page);

  await w.openFile(page, "library.yaml");
  await w.replaceInEditor(page, "report:old", "report:new");
  await w.apply(page);
  await expect(w.gapCell(page, "status.storedTemplates")).toContainText("old");
  await expect(w.gapCell(page, "WorkflowTemplate")).toContainText("new");
  await w.settle(page);
  const images = async () =>
    (await w.run(page, "kubectl get pods -o jsonpath='{.items[*].spec.containers[*].image}'")).innerText();
  expect(await images()).toContain("report:old");
  expect(await images()).not.toContain("report:new");

  await w.openFile(page, "build.yaml");
  await w.apply(page);
  await w.settle(page);
  expect(await images()).toContain("report:new");
});

test("a value that no lesson mentions changes the outcome", async ({ page }) => {
  await w.openFile(page, "check.yaml");
  await w.replaceInEditor(page, "0.05", "0.47");
  await w.apply(page);
  await w.openFile(page, "web.yaml");
  await w.releaseBadImage(page);
  await w.settle(page);
  await expect(w.gapCell(page, "요청을 받는 버전")).toContainText("v2");
  await expect(await w.findField(page, "status.phase")).toContainText("phase: Healthy");
});

test("broken YAML is explained at its line and column, and nothing is lost", async ({ page }) => {
  await w.replaceInEditor(page, "replicas: 5", "replicas: 5: 6");
  const broken = await w.editorText(page);
  await expect(page.getByRole("list", { name: "파일의 문제" })).toContainText(/오류 · 6행 14열 · 파서.*[가-힣]/);
  await w.apply(page);
  await expect(w.lastOutput(page)).toContainText("web.yaml 6행 14열");
  await expect(w.lastReason(page)).toContainText("실패했습니다");
  expect(await w.editorText(page)).toBe(broken);
  await expect(w.gapCell(page, "요청을 받는 버전")).toContainText("파드 5개");
});
