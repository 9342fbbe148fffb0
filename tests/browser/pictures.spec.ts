// Each picture and the comparison, by what the page says.
import { AxeBuilder } from "@axe-core/playwright";
import type { Locator, Page } from "@playwright/test";
import type { Run } from "./pictures";
import { application, check, gap, library, open, panel, part, rollout, service, shell, workflow } from "./pictures";
import { expect, test } from "./sai";
import { lastOutput, openFile, press, replaceInEditor, run, setEditorText, settle, showTab } from "./workbench";

const SHIP = "kubectl argo rollouts set image web app=web:v2";
const world = { requestsPerSecond: 100, images: { "web:v2": { errorRate: 0.4 } }, answers: { error_ratio: [[0.4]] } };
const paused = { canary: { steps: [{ setWeight: 10 }, { pause: {} }] } };
const analysed = { canary: { steps: [{ setWeight: 10 }, { analysis: { templates: [{ templateName: "check" }] } }] } };

function release(strategy: object, ...steps: string[]): Run {
  const files = { "web.yaml": [service, check, rollout(strategy)].join("\n---\n") };
  return { world, files, steps: ["kubectl apply -f web.yaml", "10s", SHIP, ...steps] };
}

const gitOps: Run = {
  world,
  files: { "app.yaml": application, "deploy/check.yaml": check, "deploy/web.yaml": rollout(analysed) },
  steps: ["git add .", "git commit -m first", "git push", "kubectl apply -f app.yaml", "30s"],
};

const use = (name: string, template: string): object[] => [{ name, templateRef: { name: "library", template } }];
const frozen: Run = {
  files: {
    "old.yaml": library("alpine:3.19"),
    "new.yaml": library("alpine:3.20"),
    "build.yaml": workflow("build", { name: "main", steps: [use("first", "slow"), use("second", "report")] }),
  },
  steps: ["kubectl apply -f old.yaml", "kubectl create -f build.yaml", "10s", "kubectl apply -f new.yaml"],
};

const retried: Run = {
  files: {
    "build.yaml": workflow(
      "build",
      { name: "main", steps: [[{ name: "test", template: "test" }], [{ name: "push", template: "push" }]] },
      { name: "test", container: { image: "python:3", command: ["pytest"] } },
      {
        name: "push",
        retryStrategy: { limit: 2, backoff: { duration: "20s", factor: 2 } },
        container: shell("exit 1"),
      },
    ),
  },
  steps: ["kubectl create -f build.yaml", "3m"],
};

const futures = [
  release(paused, "10s", "kubectl argo rollouts promote web --full", "60s"),
  release(paused, "10s", "kubectl argo rollouts abort web", "20s"),
];

async function boxOf(element: Locator): Promise<{ x: number; y: number; width: number; height: number }> {
  const box = await element.boundingBox();
  if (!box) throw new Error("The element is not drawn.");
  return box;
}

async function shipThroughGit(page: Page): Promise<void> {
  await open(page, gitOps);
  await openFile(page, "deploy/web.yaml");
  await replaceInEditor(page, "web:v1", "web:v2");
  await run(page, "git commit -am second");
  await run(page, "git push");
}

test("the gap opens when an update is aborted, and closes when the declaration goes back", async ({ page }) => {
  await open(page, release(paused, "10s"));
  await expect(gap(page)).toContainText("바뀌는 중");
  await expect(part(gap(page), "요청을 받는 버전")).toContainText("web:v175%web:v225%");

  await press(panel(page, "rollout"), "중단");
  await expect(lastOutput(page)).toContainText("kubectl argo rollouts abort web");
  await settle(page);
  await expect(part(gap(page), "spec.template")).toContainText("web:v2");
  await expect(part(gap(page), "요청을 받는 버전")).toContainText("web:v1파드 3개 · 100%");
  await expect(gap(page)).toContainText("다름");
  await expect(part(panel(page, "rollout"), "선언한 가중치")).toContainText("10%중단됨");
  await expect(gap(page)).toContainText("트래픽만 web:v1 버전으로 돌아갔습니다. 선언은 여전히 web:v2 버전입니다.");

  await press(panel(page, "rollout"), "undo");
  await settle(page);
  await expect(gap(page)).toContainText("선언한 web:v1 버전이 요청을 모두 받습니다.");
});

test("an Application is Synced and Degraded at once, until a revert is pushed", async ({ page }) => {
  await shipThroughGit(page);
  const shop = panel(page, "application");
  await expect(gap(page)).toContainText("Argo CD가 새 커밋을 아직 읽지 않았습니다.");
  await press(shop, "Git 다시 읽기");
  await settle(page);
  await expect(part(gap(page), "Git")).toContainText("web:v2");
  await expect(part(gap(page), "동기화")).toContainText("Synced");
  await expect(part(gap(page), "헬스")).toContainText("Degraded");
  await expect(part(shop, "동기화(sync)")).toContainText("잘 돌고 있다는 뜻은 아닙니다");

  await press(panel(page, "rollout"), "undo");
  await settle(page);
  await expect(part(gap(page), "동기화")).toContainText("OutOfSync");
  await expect(shop.getByRole("row", { name: /containers\[0\]\.image web:v2 web:v1/ })).toBeVisible();

  await press(shop, "동기화");
  await settle(page);
  for (const button of ["되돌리는 커밋", "푸시", "Git 다시 읽기"]) await press(shop, button);
  await settle(page);
  await expect(part(gap(page), "Git")).toContainText("web:v1");
  await expect(part(shop, "헬스(health)")).toContainText("Healthy");
});

test("a canary shows its step, three numbers, failures and each pod", async ({ page }) => {
  await open(page, release(paused, "10s"));
  const web = panel(page, "rollout");
  await expect(web.locator('[aria-current="step"]')).toContainText("승격 대기");
  await expect(part(web, "선언한 가중치")).toContainText("10%");
  await expect(part(web, "새 버전의 파드 비율")).toContainText("25%1/4");
  await expect(part(web, "새 버전의 요청 비율")).toContainText("25%");
  await expect(part(web, /^새 버전\(canary\)/)).toContainText("40% 실패");
  await expect(web).toContainText("kubectl argo rollouts promote web --full");

  const stable = part(web, /^안정 버전/);
  await stable
    .getByRole("button", { name: /: Ready$/ })
    .first()
    .press("Enter");
  await expect(stable).toContainText("kubectl delete pod web-");
  await press(stable, "파드 삭제");
  await expect(stable.getByRole("button", { name: /: Terminating$/ })).toHaveCount(1);
  await expect(stable).toContainText("Ready 2 · Terminating 1");
});

test("blue-green keeps requests off the preview until it is promoted", async ({ page }) => {
  await open(page, release({ blueGreen: { activeService: "web", autoPromotionEnabled: false } }, "10s"));
  const web = panel(page, "rollout");
  await expect(part(web, "새 버전의 파드 비율")).toContainText("50%");
  await expect(part(web, "새 버전의 요청 비율")).toHaveText("새 버전의 요청 비율0%");
  await press(web, "승격");
  await settle(page);
  await expect(part(web, "안정 버전(active) · 리비전 2")).toContainText("요청의 100%");
});

test("an analysis shows each measurement against its threshold, and the limit that it exceeds", async ({ page }) => {
  await open(page, release(analysed, "30s"));
  const metric = part(panel(page, "analysis"), "지표 error-rate");
  await expect(metric.getByRole("img")).toHaveAccessibleName("측정값 0.4, 0.4 · 임계값 0.05");
  await expect(metric).toContainText("실패 2 ≤ failureLimit 2");
  await expect(metric).toContainText("queryerror_ratio");
  await settle(page);
  await expect(metric.getByRole("row", { name: "[0.4] 성공 조건 거짓 Failed" })).toHaveCount(3);
  await expect(part(panel(page, "rollout"), "error-rate 지표의 마지막 측정")).toContainText("실패 3 > failureLimit 2");
});

test("a Workflow shows its graph, its back-off and what was only assumed", async ({ page }) => {
  await open(page, retried);
  const build = panel(page, "workflow");
  await expect(build.getByRole("button", { name: /^test: Succeeded · 가정 · build 다음/ })).toBeVisible();
  await expect(build.getByRole("img", { name: /^push/ })).toHaveAccessibleName(/대기 22초, 2번째.*대기 42초, 3번째/);
  await build.getByRole("button", { name: /^push: Failed · 시도 3번 · test 다음/ }).click();
  await expect(build).toContainText("kubectl logs build-push-");
  await press(build, "다시 제출");
  await expect(part(build, /^Workflow build/)).toHaveCount(2);
  await expect(build).toContainText("컨트롤러가 아직 이 Workflow를 조정하지 않아");
});

test("a frozen template stands beside the edited one, and the next pod uses it", async ({ page }) => {
  await open(page, frozen);
  await expect(part(gap(page), "status.storedTemplates")).toContainText("alpine:3.19다음 파드가 쓰는 것");
  await expect(part(gap(page), "WorkflowTemplate")).toContainText("alpine:3.20");
  const diff = panel(page, "templates").getByRole("table", { name: "namespaced/library/report" });
  await expect(diff.getByRole("cell", { name: "다른 줄" })).toHaveText([/alpine:3\.19/, /alpine:3\.20/]);
  await settle(page);
  await expect(page.getByRole("button", { name: /^second: Succeeded.*alpine:3\.19/ })).toBeVisible();
});

test("untouched, several and large Rollouts are all drawn", async ({ page }) => {
  const files = { "web.yaml": rollout(paused, { replicas: 300 }), "api.yaml": rollout(paused, { name: "api" }) };
  await open(page, { files, steps: ["kubectl apply -f web.yaml", "10s", "kubectl apply -f api.yaml"] });
  await expect(gap(page)).toContainText("선언만 있습니다.");
  await press(page, "web: 같음");
  await expect(gap(page)).toContainText("파드 300개");
  const web = part(panel(page, "rollout"), "Rollout web");
  await expect(web.getByRole("button", { name: /^파드 web-/ })).toHaveCount(20);
  await expect(web).toContainText("외 280개");
});

test("two branches are compared on one clock", async ({ page }) => {
  await open(page, ...futures);
  await showTab(page, "비교");
  const compare = panel(page, "compare");
  await expect(compare.getByRole("row", { name: "롤백에 걸린 시간 롤백 없음 0초" })).toBeVisible();
  await expect(compare.getByRole("row", { name: /^실패한 요청 \d+건 .* 0건 \(0%\) 더 적음$/ })).toBeVisible();
  await expect(compare.getByRole("row", { name: /^최대 파드 수 4개 4개$/ })).toBeVisible();
  await expect(compare).toContainText("마지막 40초 동안은 아무도 손대지 않았다고 보고");

  const [left, right] = [part(compare, "A 분기의 그때 모습"), part(compare, "B 분기의 그때 모습")];
  await expect(left).toContainText("선언한 web:v2 버전이 요청을 모두 받습니다.");
  await expect(right).toContainText("트래픽만 web:v1 버전으로 돌아갔습니다.");
  await compare.getByRole("slider").press("Home");
  await expect(left).toContainText("web:v2 버전으로 바꾸는 중입니다.");
  await expect(right).toContainText("00:20");

  await compare.getByRole("combobox", { name: "B 쪽" }).selectOption({ index: 0 });
  await expect(compare).toContainText("서로 다른 두 분기를 고르세요.");
});

test("the comparison's slider follows a mouse for the whole drag", async ({ page }) => {
  await open(page, ...futures);
  await showTab(page, "비교");
  const slider = panel(page, "compare").getByRole("slider");
  await slider.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await boxOf(slider);
  const moveTo = (fraction: number) => page.mouse.move(x + width * fraction, y + height / 2, { steps: 4 });
  await moveTo(0.99);
  await page.mouse.down();
  await moveTo(0.5);
  await expect(slider).toHaveAttribute("aria-valuetext", "00:50");
  await moveTo(0);
  await expect(slider).toHaveAttribute("aria-valuetext", "00:20");
  await page.mouse.up();
  await expect(part(panel(page, "compare"), "A 분기의 그때 모습")).toContainText("00:20");
});

test("the labels of two near thresholds do not overlap", async ({ page }) => {
  const rate = check
    .replace('"result[0] < 0.05"', '"result[0] >= 0.99", "failureCondition": "result[0] < 0.95"')
    .replace("error-rate", "success-rate");
  const shipped = release(analysed, "30s");
  await open(page, { ...shipped, files: { "web.yaml": [service, rate, rollout(analysed)].join("\n---\n") } });
  const box = (label: string) => boxOf(panel(page, "analysis").getByText(label));
  const [upper, lower] = [await box("성공 조건 0.99"), await box("실패 조건 0.95")];
  expect(upper.y + upper.height).toBeLessThanOrEqual(lower.y);
});

test("a failed sync and unreadable Git say why, in the picture and in the terminal", async ({ page }) => {
  await open(page, { ...gitOps, files: { ...gitOps.files, "app.yaml": application.replace('"automated": {}', "") } });
  const sync = async () => {
    await run(page, "argocd app sync shop");
    await settle(page);
  };
  const push = async (old: string, typed: string) => {
    await replaceInEditor(page, old, typed);
    for (const command of ["git commit -am change", "git push"]) await run(page, command);
    await sync();
  };
  await sync();
  await openFile(page, "deploy/web.yaml");
  await push('"replicas"', '"paused": "later", "replicas"');
  await expect(lastOutput(page)).toContainText(/Failed.*spec\.paused/s);
  await expect(part(panel(page, "application"), "실패한 이유")).toContainText(/동기화에 실패했습니다.*paused/);
  await expect(gap(page)).toContainText("동기화에 실패했습니다");

  // Argo CD passes over a broken file unless it holds `apiVersion:`, `kind:` and `metadata:`, which JSON does not.
  await setEditorText(page, "apiVersion: argoproj.io/v1alpha1\nkind: Rollout\nmetadata: {name: web}\n");
  await push("{name: web}", "@");
  await expect(part(gap(page), "Git")).toContainText("읽지 못함");
  await expect(part(panel(page, "application"), "실패한 이유")).toContainText("deploy/web.yaml");
});

test("a held Rollout waits for an answer everywhere, and is then marked as assumed", async ({ page }) => {
  await open(page, release({ canary: { steps: [{ setWeight: 10 }, { plugin: { name: "acme/gate" } }] } }, "20m"));
  const places = [gap(page), panel(page, "rollout")];
  for (const place of places) await expect(place).toContainText("답을 기다림");
  await showTab(page, "오브젝트");
  await expect(page.locator(".inspector-footing")).toContainText("답을 기다림acme/gate 단계 플러그인");

  await showTab(page, "그림");
  await press(page.locator(".run-questions"), "성공");
  await settle(page);
  for (const place of places) {
    await expect(place).toContainText("Healthy");
    await expect(place.getByText("가정")).toHaveCount(1);
    await expect(place).not.toContainText("답을 기다");
  }
});

test("with one branch the comparison says how to get another", async ({ page }) => {
  await open(page, release(paused));
  await showTab(page, "비교");
  await expect(panel(page, "compare")).toContainText("되감은 뒤 다른 명령을 실행하면");
});

test("requests flow only while the run plays, and never under reduced motion", async ({ page }) => {
  await open(page, release(paused, "10s"));
  const pipe = page.locator(".flow-pipe").first();
  await expect(pipe).toHaveCSS("animation-name", "none");
  await press(page, "재생");
  await expect(pipe).toHaveCSS("animation-name", "flow");
  await page.emulateMedia({ reducedMotion: "reduce" });
  await expect(pipe).toHaveCSS("animation-name", "none");
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`every picture fits a phone and passes axe in the ${colorScheme} theme`, async ({ page }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize({ width: 390, height: 844 });
    const drifting = { ...gitOps, steps: [...gitOps.steps, SHIP, "30s"] };
    for (const runs of [[drifting], [frozen], [retried], futures]) {
      await page.goto("about:blank");
      await open(page, ...runs);
      if (runs.length > 1) await showTab(page, "비교");
      const shown = page.locator("#panel-pictures:visible, #panel-compare:visible");
      await expect(shown.locator(".pic-stack").first()).toBeVisible();
      expect(await shown.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
      const { violations } = await new AxeBuilder({ page })
        .include(".gap-pane, #panel-pictures, #panel-compare")
        .analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`)).toEqual([]);
    }
  });
}
