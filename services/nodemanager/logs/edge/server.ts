// The part of a NodeManager's REST API that `yarn logs` uses.
import { Readable } from 'node:stream';
import type { FastifyRequest } from 'fastify';
import type { Host, Listener } from '../../../../shared/host/host.ts';
import { serveHttp } from '../../../../shared/http/edge/server.ts';
import type { ContainerId } from '../../../../shared/protocol/yarn/records.ts';
import { asError } from '../../../../shared/util/errors.ts';
import { formatJavaTime } from '../../../../shared/util/local-time.ts';
import { applicationOf, formatApplicationId, parseContainerId } from '../../../../shared/yarn/ids.ts';
import type { LocalLog, LocalLogs } from '../local-logs.ts';
import { cookieFor, namedUser, type UserQuery } from './identity.ts';

type Route = { Params: { container: string; name: string }; Querystring: UserQuery & { size?: string } };

const LOGS = '/ws/v1/node/containers/:container/logs';
/** A file's name has up to 255 bytes, each of which may be escaped. */
const LONGEST_NAME_CHARS = 3 * 255;

export function serveLogs(host: Host, port: number, logs: LocalLogs): Promise<Listener> {
  const find = async (request: FastifyRequest<Route>): Promise<{ id: ContainerId; files: LocalLog[] }> => {
    const { container } = request.params;
    const id = containerIdOf(container);
    const user = namedUser(request) ?? logs.anonymousUser;
    if (!logs.mayView(user, id)) {
      const application = formatApplicationId(applicationOf(id));
      throw httpError(
        403,
        `User [${user}] is not authorized to view the logs for application ${application}`,
      );
    }
    const files = await logs.list(id);
    if (!files) throw httpError(404, `This node has no logs of ${container}`);
    return { id, files };
  };

  return serveHttp(host, {
    port,
    fastify: { exposeHeadRoutes: false, routerOptions: { maxParamLength: LONGEST_NAME_CHARS } },
    routes(app) {
      // Hadoop's client asks this first, to learn whether it has to authenticate.
      app.options<Route>('/ws/*', async ({ query }, reply) => {
        if (query['user.name']) reply.header('set-cookie', cookieFor(query['user.name']));
        return '';
      });

      // It also tries each URL with HEAD, as nobody, to learn whether the node is up.
      app.head('/ws/*', async () => '');

      app.get<Route>(LOGS, async (request) => {
        const { id, files } = await find(request);
        const containerLogInfo = files.map(({ name, sizeBytes, modifiedMs }) => ({
          fileName: name,
          fileSize: `${sizeBytes}`,
          lastModifiedTime: formatJavaTime(modifiedMs),
        }));
        return {
          containerLogsInfo: [{ ...logs.originOf(id), logAggregationType: 'LOCAL', containerLogInfo }],
        };
      });

      app.get<Route>(`${LOGS}/:name`, async (request, reply) => {
        const { params } = request;
        const { size } = request.query;
        const { id, files } = await find(request);
        const file = files.find(({ name }) => name === params.name);
        if (!file) throw httpError(404, `${params.container} has no log named ${params.name}`);
        if (size !== undefined && !/^-?\d+$/.test(size))
          throw httpError(400, `size is not a whole number: ${size}`);
        const content = logs.excerpt(id, file, Number(size ?? file.sizeBytes));
        return reply.type('text/plain; charset=utf-8').send(Readable.from(content, { objectMode: false }));
      });
    },
  });
}

function containerIdOf(text: string): ContainerId {
  try {
    return parseContainerId(text);
  } catch (error) {
    throw httpError(400, asError(error).message);
  }
}

function httpError(statusCode: number, message: string): Error {
  return Object.assign(new Error(message), { statusCode });
}
