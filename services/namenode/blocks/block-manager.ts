import { BlockTokens } from '../../../shared/hdfs/block-token.ts';
import type { Host } from '../../../shared/host/host.ts';
import type { DataNode } from '../datanodes/datanode.ts';
import { Sessions } from '../datanodes/sessions.ts';
import { Topology } from '../datanodes/topology.ts';
import type { NameNodeSettings } from '../settings.ts';
import type { Block } from '../state/block.ts';
import type { State } from '../state/state.ts';
import type { Copier } from './copier.ts';
import { Decommissioner } from './decommissioner.ts';
import { Locator } from './locator.ts';
import { Pipelines } from './pipelines.ts';
import { Placement } from './placement.ts';
import { REJOIN_GRACE_MS, Rejoining } from './rejoining.ts';
import { Repair } from './repair.ts';
import { Replicas } from './replicas.ts';
import { SafeMode } from './safe-mode.ts';

/** All that is learnt from DataNodes, and so starts empty. */
export type BlockManager = Readonly<{
  topology: Topology;
  sessions: Sessions;
  placement: Placement;
  replicas: Replicas;
  pipelines: Pipelines;
  locator: Locator;
  repair: Repair;
  copier: Copier;
  safeMode: SafeMode;
  rejoining: Rejoining;
  decommissioner: Decommissioner;
}>;

/** Builds the parts, and routes each event to those that it concerns. */
export function startBlockManager(
  host: Host,
  settings: NameNodeSettings,
  state: State,
  secret: Buffer,
): BlockManager {
  const { clock, random } = host;
  const { blocks, identity } = state;
  const topology = new Topology();
  const sessions = new Sessions(host, settings, topology, statusChanged);
  const placement = new Placement(topology, random, settings.avoidsStaleForWrites);
  const replicas = new Replicas(clock, blocks, replicasChanged);
  const pipelines = new Pipelines(clock, replicas);
  const tokens = new BlockTokens(secret, clock);
  const locator = new Locator({ random, settings, tokens, identity, topology, replicas, pipelines });
  const safeMode = new SafeMode(host, settings, blocks, topology, safeModeLeft);
  const rejoining = new Rejoining(clock, topology, safeMode, {
    minReplication: settings.minReplication,
    hadWriters: state.leases.byClient.size > 0,
  });
  const repair = new Repair({
    safeMode,
    onReviewed: (block) => decommissioner.blockReviewed(block),
    clock,
    settings,
    blocks,
    topology,
    placement,
    replicas,
    locator,
  });
  const { copier } = repair;
  const decommissioner = new Decommissioner({ host, settings, state, topology, replicas, pipelines, repair });

  function statusChanged(node: DataNode): void {
    if (node.mailbox === undefined) copier.sessionEnded(node);
    if (node.status === 'reporting' || node.status === 'dead') replicas.doubt(node);
    if (node.status === 'ready' || node.status === 'dead') replicas.forgetUnconfirmed(node);
    decommissioner.refresh(node);
    rejoining.statusChanged(node);
    if (node.status === 'ready') repair.nodeAdmitted(node);
  }

  function safeModeLeft(how: 'automatically' | 'byHand'): void {
    if (how === 'byHand' || blocks.size === 0) repair.start();
    else clock.after(REJOIN_GRACE_MS, () => repair.start());
  }

  function replicasChanged(block: Block, goodBefore: number): void {
    if (block.state === 'committed' && block.replicas.length >= settings.minReplication) {
      block.state = 'complete';
      const stragglers = pipelines
        .end(block)
        .filter((member) => member.node.mailbox && !block.replicas.includes(member));
      copier.awaitStragglers(
        block,
        stragglers.map(({ node }) => node),
      );
    }
    safeMode.replicasChanged(block, goodBefore);
    repair.review(block);
  }

  function blockRemoved(block: Block): void {
    const writers = pipelines.end(block).map(({ node }) => node);
    for (const node of new Set([...writers, ...replicas.holders(block)])) {
      replicas.discard(block, node, identity.current.lastGenerationStamp);
    }
    copier.blockRemoved(block);
    repair.review(block);
  }

  blocks.watcher = { blockChanged: (block) => replicas.judgeAgain(block), blockRemoved };
  safeMode.leaveIfSafe();

  return {
    topology,
    sessions,
    placement,
    replicas,
    pipelines,
    locator,
    repair,
    copier,
    safeMode,
    rejoining,
    decommissioner,
  };
}
