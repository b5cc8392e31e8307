import { masterAddresses } from '../../../shared/config/addresses.ts';
import type { Configuration } from '../../../shared/config/configuration.ts';
import type { Address, Host } from '../../../shared/host/host.ts';
import { serveHttp } from '../../../shared/http/edge/server.ts';
import type { DatanodeId } from '../../../shared/protocol/hdfs/types.ts';
import type { Bean } from '../jmx.ts';
import { webHdfsSettings } from '../settings.ts';

/** What the NameNode's web server needs beyond the client protocol. */
type NameNodeView = Readonly<{ readyDataNodes(): readonly DatanodeId[]; beans(): readonly Bean[] }>;

// The routes are loaded by the first request, since most clusters never get one.

export async function serveNameNodeWeb(
  host: Host,
  config: Configuration,
  nameNode: NameNodeView,
): Promise<Address> {
  const settings = config.read(webHdfsSettings);
  const listener = await serveHttp(host, {
    port: config.get(masterAddresses.nameNodeHttp).port,
    ignoresBodies: true,
    async routes(app) {
      const { jmxRoutes, nameNodeOperations, webHdfsRoutes } = await import('./routes.ts');
      webHdfsRoutes(app, {
        host,
        config,
        settings,
        findOperation: nameNodeOperations(nameNode.readyDataNodes),
      });
      jmxRoutes(app, nameNode.beans);
    },
  });
  return listener.address;
}

export async function serveDataNodeWeb(host: Host, config: Configuration): Promise<Address> {
  const settings = config.read(webHdfsSettings);
  const listener = await serveHttp(host, {
    port: settings.dataNodePort,
    async routes(app) {
      const { dataNodeOperations, webHdfsRoutes } = await import('./routes.ts');
      webHdfsRoutes(app, { host, config, settings, findOperation: dataNodeOperations });
    },
  });
  return listener.address;
}
