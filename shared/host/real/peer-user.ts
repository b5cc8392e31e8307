// TCP carries no credentials, so the peer's user is looked up in the kernel's table of sockets.
import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { promisify } from 'node:util';
import type { Address } from '../network.ts';

/** The table is read in pages while it changes, so one reading can miss a row. */
const ATTEMPTS = 3;
const ESTABLISHED = '01';

/** False whenever the user can't be told, as for a peer on another machine. */
export async function peerIsOwner({
  remoteAddress,
  remotePort,
  localAddress,
  localPort,
}: Socket): Promise<boolean> {
  if (!remoteAddress || !remotePort || !localAddress || !localPort) return false;
  const peer = { host: remoteAddress, port: remotePort };
  const server = { host: localAddress, port: localPort };
  const lookUp = process.platform === 'linux' ? uidFromProc : uidFromLsof;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const uid = await lookUp(peer, server);
    if (uid !== undefined) return uid === process.geteuid?.();
  }
  return false;
}

async function uidFromProc(peer: Address, server: Address): Promise<number | undefined> {
  // Java opens IPv6 sockets even towards IPv4 addresses, which it then spells ::ffff:a.b.c.d.
  const tables = { tcp: '', tcp6: '0000000000000000FFFF0000' };
  for (const [name, prefix] of Object.entries(tables)) {
    const table = await readFile(`/proc/net/${name}`, 'latin1').catch(() => '');
    // A closed socket is listed as root's, whoever had it, so the state has to match too.
    const start = table.indexOf(` ${prefix}${inHex(peer)} ${prefix}${inHex(server)} ${ESTABLISHED} `);
    if (start < 0) continue;
    const [, , , _queues, _timer, _retransmits, uid] = table
      .slice(start + 1, table.indexOf('\n', start))
      .split(/ +/);
    return Number(uid);
  }
  return undefined;
}

function inHex({ host, port }: Address): string {
  const littleEndianIp = Buffer.from(host.split('.').map(Number)).reverse().toString('hex');
  return `${littleEndianIp}:${port.toString(16).padStart(4, '0')}`.toUpperCase();
}

async function uidFromLsof(peer: Address, server: Address): Promise<number | undefined> {
  const args = ['-nP', `-iTCP:${peer.port}`, '-sTCP:ESTABLISHED', '-Fun'];
  const { stdout } = await promisify(execFile)('lsof', args).catch(() => ({ stdout: '' }));
  // One field a line: `u` gives a process's user, and each `n` after it one of that process's sockets.
  const lines = stdout.split('\n');
  const socketLine = lines.indexOf(`n${peer.host}:${peer.port}->${server.host}:${server.port}`);
  const userLine = lines.slice(0, socketLine + 1).findLast((line) => line.startsWith('u'));
  return userLine === undefined ? undefined : Number(userLine.slice(1));
}
