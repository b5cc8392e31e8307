export type Role = 'namenode' | 'resourcemanager' | 'datanode' | 'nodemanager';

/** A DataNode and a NodeManager share a worker machine, which is what gives tasks local data. */
export type Worker = Readonly<{ number: number; rack: string }>;

export type NodePlan = Readonly<{ name: string; role: Role; worker?: Worker }>;

export type WorkerPlan = Required<NodePlan>;

export type Shape = Readonly<{ nodes: number; racks: number }>;
export type Topology = Readonly<{
  nameNode: NodePlan;
  resourceManager: NodePlan;
  workers: readonly WorkerPlan[];
}>;

export function planNodes({ nodes, racks }: Shape): Topology {
  const machines = Array.from({ length: nodes }, (_, index): Worker => {
    return { number: index + 1, rack: `/rack${(index % racks) + 1}` };
  });
  const onEachMachine = (prefix: string, role: Role): WorkerPlan[] =>
    machines.map((worker) => ({ name: `${prefix}${worker.number}`, role, worker }));
  return {
    nameNode: { name: 'nn1', role: 'namenode' },
    resourceManager: { name: 'rm1', role: 'resourcemanager' },
    workers: [...onEachMachine('dn', 'datanode'), ...onEachMachine('nm', 'nodemanager')],
  };
}
