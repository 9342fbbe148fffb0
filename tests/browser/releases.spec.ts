// What each release stored opens whole in the page. lessons/tests/saved/releases.rs looks at every action of it.
import { readFileSync } from "node:fs";
import { goals, lessonIds, stageEnd } from "./course";
import { expect, test } from "./sai";
import { arriveWith, expectEditor, notices, paste } from "./saved";
import { press, run, showTab } from "./workbench";

const fixture = (name: string) => readFileSync(`lessons/tests/saved/fixtures/${name}`, "utf8");
const storage = (name: string): Record<string, string> => JSON.parse(fixture(`${name}.storage.json`));

for (const [name, command, editor] of [
  ["release-1/names-a-pod", "kubectl delete pod web-7c798c7689-dm5j6", "replicas: 7"],
  ["release-1/other-namespace", "kubectl get rollouts -n shop", "kind: Rollout"],
  ["release-1/refused-pipe", "# kubectl get rollout web -o yaml > web.yaml", "image: web:v1"],
  ["release-1/missing-configmap", "kubectl get rollouts", "envFrom"],
  ["format-2/all", "kubectl apply -f db.yaml", "# 둘째 분기의 글"],
  ["format-3/shell", "kubectl get pods -w", "# 쓰다 만 글"],
  ["release-1/failed-sync", "argocd app sync shop", "kind: Rollout"],
] as const) {
  for (const carrier of ["storage", "export", "link"]) {
    test(`${name} opens from its ${carrier}`, async ({ page }) => {
      await arriveWith(page, carrier === "storage" ? storage(name) : {});
      if (carrier === "export") await press(await paste(page, fixture(`${name}.export.txt`)), "가져오기");
      if (carrier === "link") await paste(page, fixture(`${name}.link.txt`));
      if (carrier === "link") await expect(page.getByText("보낸 사람이 보던 시점")).toBeVisible();
      await showTab(page, "편집기");
      await expect(page.locator(".terminal")).toContainText(command);
      await expectEditor(page, editor);
      await expect(notices(page)).toBeEmpty();
    });
  }
}

test("the finished course of release 1 is still finished, and the map leads on", async ({ page }) => {
  await arriveWith(page, storage("release-1/course"), "./");
  await expect(page).toHaveURL(/reading-promql\/1$/);
  await page.getByRole("link", { name: "레슨 지도" }).click();
  await expect(page.getByText(`레슨 ${lessonIds().length}개 중 26개 완료`)).toBeVisible();
  await page.getByRole("link", { name: "샌드박스", exact: true }).click();
  await expect(await run(page, "kubectl get rollouts")).toContainText("web");
  await page.goto("./#/lesson/no-controller/1");
  await expect(stageEnd(page)).toBeVisible();
  await expect(notices(page)).toBeEmpty();
});

/** Storage in which every stage of these lessons is finished. */
function finished(ids: string[]): Record<string, string> {
  const learner = JSON.parse(storage("release-1/course")["sai:learner"] ?? "");
  const record = Object.values(learner.progress)[0];
  const keys = ids.flatMap((id) => {
    const stages = readFileSync(`lessons/course/${id}/lesson.yaml`, "utf8").matchAll(/^- id: (\S+)/gm);
    return [...stages].map(([, stage]) => `${id}/${stage}`);
  });
  const progress = Object.fromEntries(keys.map((key) => [key, record]));
  return { "sai:learner": JSON.stringify({ ...learner, progress }) };
}

test("a finished course leads to the sandbox", async ({ page }) => {
  await arriveWith(page, finished(lessonIds()), "./");
  await page.getByRole("link", { name: "샌드박스로 가기" }).click();
  await expect(page).toHaveURL(/sandbox$/);
});

test("past the last lesson, 이어서 하기 goes to the first that is unfinished", async ({ page }) => {
  await arriveWith(page, finished(lessonIds().slice(1)), "./#/course");
  await page.getByRole("link", { name: "이어서 하기" }).click();
  await expect(page).toHaveURL(/no-controller\/1$/);
});

test("the pack of release 1 is still loaded, and its run is still graded", async ({ page }) => {
  await arriveWith(page, storage("release-1/pack"), "./#/lesson/my-pack.first-canary/1");
  await expect(goals(page)).toHaveCount(2);
  await expect(goals(page).getByRole("img", { name: "아직" })).toHaveCount(0);
  await expect(notices(page)).toBeEmpty();
});
