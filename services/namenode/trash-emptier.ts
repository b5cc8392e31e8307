import type { Host } from '../../shared/host/host.ts';
import { every } from '../../shared/host/time.ts';
import { localDigits } from '../../shared/util/local-time.ts';
import type { NameNode } from './namenode.ts';
import { Directory, type Inode } from './state/inode.ts';

/** The wall clock may jump, and no timer follows it. */
const CLOCK_CHECK_MS = 1000;
/** `yyMMddHHmmss`, or without the seconds, and perhaps a suffix that makes it unique. */
const CHECKPOINT_NAME = /^\d{10}(\d\d)?/;

/** At each multiple of the checkpoint interval, deletes every user's old checkpoints and makes a new one. */
export function startTrashEmptier({ clock, log }: Host, nameNode: NameNode): void {
  const { trashIntervalMs, trashCheckpointIntervalMs } = nameNode.settings;
  if (trashIntervalMs <= 0) return;
  const periodMs = Math.min(trashCheckpointIntervalMs || trashIntervalMs, trashIntervalMs);
  const currentPeriod = (): number => Math.floor(clock.wallMs() / periodMs);

  let lastPeriod = currentPeriod();
  every(clock, Math.min(CLOCK_CHECK_MS, periodMs), () => {
    if (currentPeriod() === lastPeriod || nameNode.safeMode.isOn) return;
    lastPeriod = currentPeriod();
    const atMs = clock.wallMs();
    const [newest, oldestKept] = [checkpointName(atMs), checkpointName(atMs - trashIntervalMs)];
    try {
      for (const trash of trashFolders(nameNode)) {
        deleteCheckpoints(nameNode, trash, oldestKept, atMs);
        createCheckpoint(nameNode, trash, newest, atMs);
      }
    } catch (err) {
      log.warn({ err }, 'Could not empty the trash');
    }
  });
}

function trashFolders({ state }: NameNode): Directory[] {
  const homes = folderIn(state.namespace.root, 'user')?.children ?? [];
  return [...homes].flatMap((home) => folderIn(home, '.Trash') ?? []);
}

function deleteCheckpoints(nameNode: NameNode, trash: Directory, oldestKept: string, atMs: number): void {
  for (const entry of [...trash.children]) {
    const takenAt = CHECKPOINT_NAME.exec(entry.name)?.[0].padEnd(oldestKept.length, '0');
    if (takenAt !== undefined && takenAt <= oldestKept && !hasSnapshots(nameNode, entry)) {
      nameNode.commit({ kind: 'remove', id: entry.id, atMs });
    }
  }
}

function createCheckpoint(nameNode: NameNode, trash: Directory, baseName: string, atMs: number): void {
  const current = trash.children.get('Current');
  if (!current || hasSnapshots(nameNode, current)) return;
  let name = baseName;
  for (let attempt = 1; trash.children.get(name); attempt++) name = `${baseName}-${attempt}`;
  nameNode.commit({ kind: 'move', id: current.id, parentId: trash.id, name, atMs });
}

function hasSnapshots({ state }: NameNode, top: Inode): boolean {
  return state.snapshots.folderWithSnapshotsWithin(top) !== undefined;
}

function folderIn(parent: Inode, name: string): Directory | undefined {
  const child = parent instanceof Directory ? parent.children.get(name) : undefined;
  return child instanceof Directory ? child : undefined;
}

function checkpointName(timeMs: number): string {
  return localDigits(timeMs).slice(2, 14);
}
