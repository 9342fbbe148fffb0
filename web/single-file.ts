// The text of sai.html, into which the page puts a teacher's pack.

/** Call it before the app draws. The answer is empty where a site was put up without sai.html. */
export function rememberSingleFile(): () => Promise<string> {
  const own = document.getElementById("class") && document.documentElement.cloneNode(true);
  return async () => {
    if (own instanceof Element) return `<!doctype html>\n${own.outerHTML}`;
    const response = await fetch("sai.html").catch(() => undefined);
    return response?.ok ? response.text() : "";
  };
}
