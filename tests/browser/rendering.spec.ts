import { expect, test } from "./sai";
import * as w from "./workbench";

const FILES = {
  "base/settings.yaml":
    "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata:\n  mode: old\n  size: small\n",
  "base/kustomization.yaml": "resources:\n- settings.yaml\n",
  "prod/kustomization.yaml": "resources:\n- ../base\nnamePrefix: prod-\npatches:\n- path: mode.yaml\n",
  "prod/mode.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata:\n  mode: new\n",
};

test("a patch is applied through its overlay, and the picture and 왜? name it", async ({ page }) => {
  await w.openSandbox(page);
  for (const [name, text] of Object.entries(FILES)) await w.newFile(page, name, text);
  await w.apply(page);
  await expect(w.lastOutput(page)).toContainText("configmap/prod-settings created");

  const picture = page.getByRole("group", { name: "prod/ 렌더링" });
  await picture.getByRole("button", { name: "mode: new" }).click();
  await expect(picture.getByRole("group", { name: "이 값을 정한 곳" })).toContainText(
    /prod\/mode.yaml:6.*base\/settings.yaml:6/,
  );
  await picture.getByRole("button", { name: /base\/settings.yaml:6/ }).click();
  await expect(picture.locator(".marked")).toContainText("mode: old");

  await w.showTab(page, "오브젝트");
  await page.getByRole("combobox", { name: "오브젝트" }).selectOption({ label: "ConfigMap/prod-settings" });
  await w.press(await w.findField(page, "data.mode"), "왜? data.mode");
  await expect(page.getByRole("region", { name: "왜?" })).toContainText("prod/mode.yaml:6");
});
