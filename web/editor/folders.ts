/** A file by its path, or a skipped folder, whose path ends in a slash. */
type Found = [path: string, file: File | null];

/** The files of a folder that was picked. The browser has already walked it. */
export function pickedFolder(files: FileList, skipped: string[]): Found[] {
  const found = new Map<string, File | null>();
  for (const file of files) {
    const parts = file.webkitRelativePath.split("/");
    const cut = parts.slice(0, -1).findIndex((part) => skipped.includes(part));
    if (cut < 0) found.set(file.webkitRelativePath, file);
    else found.set(`${parts.slice(0, cut + 1).join("/")}/`, null);
  }
  return [...found];
}

/** The folders among what was dropped. They can be taken only while the event is handled. */
export function droppedFolders(data: DataTransfer): FileSystemEntry[] {
  return [...data.items].flatMap((item) => item.webkitGetAsEntry() ?? []).filter((entry) => entry.isDirectory);
}

/** The files below a dropped folder. It stops once it has more than `most`. */
export async function walkFolder(folder: FileSystemEntry, skipped: string[], most: number): Promise<Found[]> {
  const found: Found[] = [];
  const pending = [folder];
  for (let entry = pending.pop(); entry && found.length <= most; entry = pending.pop()) {
    const path = entry.fullPath.slice(1);
    if (entry.isFile) {
      const file = entry as FileSystemFileEntry;
      found.push([path, await new Promise<File | null>((resolve) => file.file(resolve, () => resolve(null)))]);
    } else if (skipped.includes(entry.name)) {
      found.push([`${path}/`, null]);
    } else {
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      // A reader gives its entries in batches, and then an empty one.
      const batch = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
      for (let inner = await batch(); inner.length > 0; inner = await batch()) pending.push(...inner);
    }
  }
  return found;
}
