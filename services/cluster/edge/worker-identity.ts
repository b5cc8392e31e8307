import type { NodePlan } from '../topology.ts';

/** Locality goes by host name, so each worker needs its own, though all are on this machine. */
export type Identity = Readonly<{ hostname: string; ip: string }>;

const LOOPBACK = '127.0.0.1';
const MASTER_IDENTITY: Identity = { hostname: LOOPBACK, ip: LOOPBACK };

/** Java reads an address of up to 15 characters, which leaves six to spare. */
const SPARE_ZEROS = 6;

export function identityOf({ worker }: Pick<NodePlan, 'worker'>): Identity {
  return worker ? workerIdentity(worker.number) : MASTER_IDENTITY;
}

export function workerIdentity(number: number, platform: string = process.platform): Identity {
  if (platform === 'linux') {
    const ip = `127.1.${number >> 8}.${number & 255}`;
    return { hostname: ip, ip };
  }
  // Elsewhere only 127.0.0.1 answers, and a new name takes root. Its spellings need no resolver: 127.0.0.01.
  const hostname = spellingsOfLoopback()[number];
  if (!hostname)
    throw new Error(`On this system a cluster can have at most ${spellingsOfLoopback().length - 1} nodes`);
  return { hostname, ip: LOOPBACK };
}

function spellingsOfLoopback(): string[] {
  const spellings: string[] = [];
  for (let second = 0; second <= SPARE_ZEROS; second++) {
    for (let third = 0; second + third <= SPARE_ZEROS; third++) {
      for (let fourth = 0; second + third + fourth <= SPARE_ZEROS; fourth++) {
        spellings.push(`127.${'0'.repeat(second)}0.${'0'.repeat(third)}0.${'0'.repeat(fourth)}1`);
      }
    }
  }
  return spellings;
}
