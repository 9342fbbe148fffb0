// The terminal, the world panel and the sandbox.
import { expect, test } from "./sai";
import * as w from "./workbench";

test.beforeEach(({ page }) => w.openSandbox(page));

test("the terminal has help, completion and history", async ({ page }) => {
  await expect(await w.run(page, "help")).toContainText("kubectl argo rollouts promote");
  for (const begun of ["kub", "get ro", ""]) {
    await page.keyboard.type(begun);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
  await expect(w.lastOutput(page)).toContainText(/\$ kubectl get rollout web\s*NAME/);
  await page.keyboard.type("git");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("ArrowUp");
  await expect(w.prompt(page)).toHaveValue("help");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await expect(w.prompt(page)).toHaveValue("git");
  await expect(await w.run(page, "kubectl aply")).toContainText("혹시 apply 아닌가요?");
  await expect(await w.run(page, "clear")).toHaveCount(0);
});

test("a pod is deleted by the command that its button shows, which waits for time to pass", async ({ page }) => {
  await w.showTab(page, "환경");
  const world = page.getByRole("tabpanel", { name: "환경" });
  const command = await world.getByText("kubectl delete pod").innerText();
  await w.press(world, "파드 삭제");
  await w.showTab(page, "편집기");
  await expect(w.lastOutput(page)).toContainText(`$ ${command}`);
  await w.press(page, "끝날 때까지 시간 보내기");
  await expect(w.clock(page)).toHaveText("01:01");
  await expect(page.getByText("명령이 끝나기를 기다리는 중입니다")).toBeHidden();
});

test("an image's error rate decides its release, and a wrong rate is refused", async ({ page }) => {
  await w.showTab(page, "환경");
  const rate = page.getByLabel("web:v2 오류율");
  await rate.fill("150");
  await rate.press("Enter");
  await expect(w.toast(page)).toContainText("0에서 100 사이");
  await expect(rate).toHaveValue("30");
  await rate.fill("0.5");
  await rate.press("Enter");
  await w.releaseBadImage(page);
  await w.settle(page);
  await expect(w.gapCell(page, "요청을 받는 버전")).toContainText("v2");
});

test("a fault keeps an image's pods from starting", async ({ page }) => {
  await w.showTab(page, "환경");
  await page.getByLabel("web:v2 고장").selectOption("ImagePullBackOff");
  await w.releaseBadImage(page);
  await w.settle(page);
  await expect(await w.run(page, "kubectl get pods")).toContainText("ImagePullBackOff");
});

test("a metrics outage ends the analysis in Error", async ({ page }) => {
  await w.showTab(page, "환경");
  await page.getByRole("switch", { name: "Prometheus 장애" }).check();
  await w.releaseBadImage(page);
  await w.settle(page);
  await expect(await w.run(page, "kubectl get analysisruns")).toContainText("Error");
});

test("with its controller off a Rollout is accepted and nothing happens", async ({ page }) => {
  await w.showTab(page, "환경");
  await page.getByRole("switch", { name: "롤아웃 컨트롤러" }).uncheck();
  await w.releaseBadImage(page);
  await w.settle(page);
  await expect(w.clock(page)).toHaveText("01:00");
  await w.showTab(page, "환경");
  await page.getByRole("switch", { name: "롤아웃 컨트롤러" }).check();
  await w.stepOnce(page);
  await expect(w.lastReason(page)).toContainText("01:00 롤아웃 컨트롤러");
});

test("an unknown program is assumed to succeed until the learner says what it does", async ({ page }) => {
  const container = "{image: python, command: [python, train.py]}";
  const spec = `{entrypoint: main, templates: [{name: main, container: ${container}}]}`;
  await w.newFile(
    page,
    "train.yaml",
    `apiVersion: argoproj.io/v1alpha1\nkind: Workflow\nmetadata: {generateName: train-}\nspec: ${spec}\n`,
  );
  await w.apply(page);
  await w.settle(page);
  const notices = page.getByRole("log", { name: "시뮬레이터의 안내" });
  await expect(notices).toContainText("가정");
  await w.press(notices, "결과 정하기");
  await page.getByLabel("종료 코드").fill("3");
  await w.press(page, "정하기");
  await w.apply(page);
  await w.settle(page);
  const listed = await w.run(page, "argo list");
  await expect(listed).toContainText("Succeeded");
  await expect(listed).toContainText("Failed");
});

test("under Argo CD a button commits and pushes, and shows how", async ({ page }) => {
  const source = "{repoURL: 'https://git.example.com/shop.git', path: .}";
  const destination = "{server: 'https://kubernetes.default.svc', namespace: default}";
  const head = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: shop, namespace: argocd}";
  await w.newFile(
    page,
    "app.yaml",
    `${head}\nspec: {project: default, source: ${source}, destination: ${destination}}\n`,
  );
  await w.apply(page);
  await w.openFile(page, "web.yaml");
  await expect(page.getByText("git add web.yaml; git commit -m 'Update web.yaml'; git push")).toBeVisible();
  await w.press(page, "Git에 올리기");
  await expect(page.getByText("Git과 다름")).toBeHidden();
  await expect(await w.run(page, "git log --oneline")).toContainText("Update web.yaml");
});

test("the sandbox has traffic, and a preset can be tried without losing work", async ({ page }) => {
  await w.showTab(page, "환경");
  await expect(page.getByRole("textbox", { name: "초당 요청" })).toHaveValue("100");
  await w.replaceInEditor(page, "replicas: 5", "replicas: 7");
  await page.getByLabel("시작 구성").selectOption({ index: 2 });
  await w.press(page, "새로 시작");
  await expect(w.editor(page)).toContainText("apiVersion");
  await expect(w.editor(page)).not.toContainText("replicas: 7");
  await w.press(w.toast(page), "되돌리기");
  await expect(w.editor(page)).toContainText("replicas: 7");
});

test("a lesson's panels are in front, and the others a click away", async ({ page }) => {
  await page.goto("./#/lesson/no-controller/2");
  await expect(page.getByRole("tabpanel", { name: "환경" })).toBeVisible();
  await w.showTab(page, "편집기");
  await expect(page.getByRole("group", { name: "터미널 출력" })).toBeHidden();
  await w.press(page, "터미널 키우기");
  await expect(page.getByRole("group", { name: "터미널 출력" })).toBeVisible();
});

test("back and forward move between pages, and the work waits", async ({ page }) => {
  await w.replaceInEditor(page, "replicas: 5", "replicas: 7");
  await page.goto("./#/nowhere");
  await expect(page.getByRole("heading", { name: "없는 주소입니다" })).toBeVisible();
  await page.goBack();
  await expect(w.editor(page)).toContainText("replicas: 7");
  await page.goForward();
  await expect(page).toHaveTitle("없는 주소 · 사이");
});
