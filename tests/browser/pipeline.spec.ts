// What Workflows pass on and share: artifacts and locks.
import { open, panel, part, shell, workflow } from "./pictures";
import { expect, test } from "./sai";

test("an artifact is an edge of the graph, and the repository shows what it holds", async ({ page }) => {
  const jar = { name: "jar", from: "{{steps.pack.outputs.artifacts.jar}}" };
  const steps = [
    [{ name: "pack", template: "pack" }],
    [{ name: "ship", template: "ship", arguments: { artifacts: [jar] } }],
  ];
  const artifacts = [{ name: "jar", path: "/tmp/app.jar" }];
  const build = workflow(
    "build",
    { name: "main", steps },
    { name: "pack", container: shell("echo classes > /tmp/app.jar"), outputs: { artifacts } },
    { name: "ship", container: shell("cat /tmp/app.jar"), inputs: { artifacts } },
  );
  await open(page, { files: { "build.yaml": build }, steps: ["kubectl create -f build.yaml", "30s"] });
  const picture = panel(page, "workflow");
  await expect(picture.getByRole("img", { name: "아티팩트 jar: pack → ship" })).toBeVisible();
  await expect(part(picture, "아티팩트 저장소")).toContainText(/s3:\/\/artifacts\/build\/.*jar\.tgz.*classes/);
});

test("a lock shows who holds it and who waits", async ({ page }) => {
  const main = { name: "main", synchronization: { mutexes: [{ name: "deploy" }] }, container: shell("sleep 60") };
  const files = { "all.yaml": ["first", "second", "third"].map((name) => workflow(name, main)).join("\n---\n") };
  await open(page, { files, steps: ["kubectl create -f all.yaml", "10s"] });
  await expect(part(page, "뮤텍스 deploy")).toContainText(/잡은 쪽.*first.*대기 순서1\..*second.*2\..*third/);
});
