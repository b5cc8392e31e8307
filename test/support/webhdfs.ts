/** Sends WebHDFS requests written like `PUT /a/b?op=MKDIRS`, whose path and query are already encoded. */
export function webHdfsAt(address: string, user?: string) {
  const urlOf = (target: string) => `${address}/webhdfs/v1${target}${user ? `&user.name=${user}` : ''}`;
  const send = (request: string, init: RequestInit = {}) => {
    const [method, target] = request.split(' ');
    return fetch(urlOf(target), { method, redirect: 'manual', ...init });
  };
  /** Takes both steps where there are two, and sends the body only with the second. */
  const ask = async (request: string, body?: string | Buffer) => {
    let response = await send(request);
    if (response.status === 307) {
      response = await fetch(response.headers.get('location'), { method: request.split(' ')[0], body });
    }
    const bytes = Buffer.from(await response.arrayBuffer());
    const isJson = bytes.length > 0 && response.headers.get('content-type')?.startsWith('application/json');
    return {
      status: response.status,
      headers: response.headers,
      bytes,
      json: isJson ? JSON.parse(`${bytes}`) : undefined,
    };
  };
  return { urlOf, send, ask };
}
