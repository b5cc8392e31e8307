import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { buffer } from 'node:stream/consumers';

/** Not `fetch`, which fails on the "100 Continue" that Apache's DataNode sends unasked. */
async function exchange(method: string, url: string, body?: string | Buffer) {
  const [response] = await once(httpRequest(url, { method, agent: false }).end(body), 'response');
  const { statusCode: status, headers } = response;
  const bytes = await buffer(response);
  const isJson = bytes.length > 0 && headers['content-type']?.startsWith('application/json');
  return { status, headers, bytes, json: isJson ? JSON.parse(`${bytes}`) : undefined };
}

/** Sends WebHDFS requests written like `PUT /a/b?op=MKDIRS`, whose path and query are already encoded. */
export function webHdfsAt(address: string, user?: string) {
  const urlOf = (target: string) => `${address}/webhdfs/v1${target}${user ? `&user.name=${user}` : ''}`;
  const send = (request: string) => {
    const [method, target] = request.split(' ');
    return exchange(method, urlOf(target));
  };
  /** Takes both steps where there are two, and sends the body only with the second. */
  const ask = async (request: string, body?: string | Buffer) => {
    const first = await send(request);
    return first.status === 307 ? exchange(request.split(' ')[0], first.headers.location, body) : first;
  };
  return { urlOf, send, ask };
}
