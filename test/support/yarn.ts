import { YARN_COMMANDS } from '../../services/cli/yarn/index.ts';
import { type DfsOptions, runCaptured } from './dfs.ts';

/** `minidoop yarn LINE`, in this process. No word of the line may have a space in it. */
export async function yarnShell(line: string, options: DfsOptions) {
  const [name, ...args] = line.split(' ');
  const { exitCode, stdout, stderr } = await runCaptured(await YARN_COMMANDS[name].load(), args, options);
  return { exitCode, stdout, stderr };
}

/** Sends requests written like `PUT /apps/ID/state` to a ResourceManager's REST API. */
export function yarnRestAt(address: string) {
  async function send(request: string, body?: unknown, headers = {}) {
    const [method, path = ''] = request.split(' ');
    const response = await fetch(`${address}/ws/v1/cluster${path}`, {
      method,
      headers: { accept: 'application/json', 'content-type': 'application/json', ...headers },
      body: typeof body === 'object' ? JSON.stringify(body) : (body as string | undefined),
    });
    const text = await response.text();
    const json = text.startsWith('{') ? JSON.parse(text) : undefined;
    return { status: response.status, headers: response.headers, json };
  }

  /** Submits an application whose ApplicationMaster is this command, and returns its id. */
  async function submit(user: string, command: string, fields = {}, launch = {}) {
    const id = (await send('POST /apps/new-application')).json['application-id'];
    const { status, json } = await send(`POST /apps?user.name=${user}`, {
      'application-id': id,
      'am-container-spec': { commands: { command }, ...launch },
      resource: { memory: 1024, vCores: 1 },
      ...fields,
    });
    if (status !== 202) throw new Error(json.RemoteException.message);
    return id as string;
  }

  return { send, submit, app: async (id: string) => (await send(`GET /apps/${id}`)).json.app };
}

/** The ids of an application's attempt and of that attempt's first container. */
export function idsUnder(app: string, attempt = 1) {
  return {
    attempt: `${app.replace('application', 'appattempt')}_00000${attempt}`,
    container: `${app.replace('application', 'container')}_0${attempt}_000001`,
  };
}
