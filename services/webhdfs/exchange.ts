import { masterAddresses } from '../../shared/config/addresses.ts';
import type { Configuration } from '../../shared/config/configuration.ts';
import { HdfsClient } from '../../shared/hdfs/client.ts';
import type { Host } from '../../shared/host/host.ts';
import { ClientProtocol } from '../../shared/protocol/hdfs/client-protocol.ts';
import { RpcClient } from '../../shared/rpc/client.ts';
import { type Call, type Method, PATH_PREFIX } from './operation.ts';
import type { FindOperation } from './operations/index.ts';
import { matching, Parameters } from './parameters.ts';
import type { WebHdfsSettings } from './settings.ts';

export type WebHdfs = Readonly<{
  host: Host;
  /** It names the NameNode. */
  config: Configuration;
  settings: WebHdfsSettings;
  findOperation: FindOperation;
}>;

export type Request = Readonly<{ method: Method; url: string; body: AsyncIterable<Buffer> }>;

/** One request, with connections of its own. Close it once its answer has been sent. */
export class Exchange {
  readonly #call: Call;
  readonly #isProxied: boolean;

  constructor(
    private readonly service: WebHdfs,
    private readonly request: Request,
  ) {
    const { host, config, settings } = service;
    const [encodedPath = '', query = ''] = request.url.split(/\?(.*)/s);
    const path = decodeURIComponent(encodedPath).slice(PATH_PREFIX.length) || '/';
    const parameters = new Parameters(query);
    const sender = parameters.optional('user.name', matching(settings.userNames)) ?? settings.anonymousUser;
    const user = parameters.text('doas') ?? sender;
    this.#isProxied = user !== sender;
    const login = { user, realUser: this.#isProxied ? sender : undefined };
    this.#call = {
      path,
      parameters,
      body: request.body,
      random: host.random,
      fs: new HdfsClient(host, { ...login, config }),
      nameNode: new RpcClient(host, ClientProtocol, {
        ...login,
        address: config.get(masterAddresses.nameNode),
      }),
    };
  }

  async answer(): Promise<unknown> {
    const operation = this.service.findOperation(this.request.method, this.#call.parameters.op);
    // Any call makes the NameNode check a proxy user, but some operations need none.
    if (this.#isProxied) await this.#call.nameNode.call('getServerDefaults', {});
    return operation(this.#call);
  }

  close(): void {
    this.#call.fs.close();
    this.#call.nameNode.close();
  }
}
