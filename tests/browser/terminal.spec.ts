import { expect, test } from "./sai";
import * as w from "./workbench";

test.beforeEach(({ page }) => w.openSandbox(page));

test("a pasted tutorial runs line by line, and the controllers answer in between", async ({ page }) => {
  const pasted = [
    "$ kubectl create deployment api --image=api:v1",
    "deployment.apps/api created",
    "$ kubectl get pods -l app=api \\",
    "    --no-headers | wc -l | sed 's/^/pods: /'",
  ];
  const entry = await w.run(page, pasted.join("\n"));
  await expect(entry).toContainText("pods: 1");
  await expect(entry).toContainText("출력 예시로 보고 실행하지 않았습니다");
  await expect(w.clock(page)).toHaveText("01:00");
});

test("Enter goes on to the next line while a here-document is open", async ({ page }) => {
  await w.run(page, "cat <<EOF | tr a-z A-Z");
  for (const line of ["quiet", "EOF"]) {
    await page.keyboard.type(line);
    await page.keyboard.press("Enter");
  }
  await expect(w.lastOutput(page)).toContainText("QUIET");
  await expect(w.prompt(page)).toHaveValue("");
});

test("a watch prints as time passes, until it is interrupted", async ({ page }) => {
  const terminal = page.getByRole("region", { name: "터미널", exact: true });
  const watch = "kubectl create deployment api --image=api:v1 && kubectl get pods -l app=api -w";
  for (const end of [() => w.prompt(page).press("Control+c"), () => w.press(terminal, "끝내기 (Ctrl+C)")]) {
    const entry = await w.run(page, watch);
    await expect(entry).toContainText("0/1");
    await w.settle(page);
    await expect(entry).toContainText("Running");
    await end();
    await expect(w.lastOutput(page)).toHaveText("^C");
    await expect(terminal).not.toContainText("실행 중입니다");
    await w.run(page, "kubectl delete deployment api");
    await w.settle(page);
  }
});

test("vi opens a file in the editor", async ({ page }) => {
  await w.run(page, "echo 'mode: fast' > settings.txt; vi settings.txt");
  await expect(w.editor(page)).toContainText("mode: fast");
});
