import { expect } from 'vitest';
import { z } from 'zod';

/** Sends requests written like `POST /nodes`, and holds each answer to the API's own description of it. */
export async function adminApiAt(admin: string) {
  const description = await (await fetch(`${admin}/api/v1/openapi.json`)).json();

  function schemaOf(method: string, pathname: string, status: number) {
    const template = Object.keys(description.paths).find((path) =>
      new RegExp(`^${path.replace(/{\w+}/g, '[^/]+')}$`).test(pathname),
    );
    const { responses } = description.paths[template][method.toLowerCase()];
    const { schema } = (responses[status] ?? responses.default).content['application/json'];
    const whole = JSON.stringify({ ...schema, $defs: description.components.schemas });
    return z.fromJSONSchema(JSON.parse(whole.replaceAll('#/components/schemas/', '#/$defs/')));
  }

  async function send(request: string, body?: unknown) {
    const [method, path] = request.split(' ');
    const url = new URL(`${admin}/api/v1${path}`);
    const payload = body && { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
    const response = await fetch(url, { method, ...payload });
    const json = await response.json();
    schemaOf(method, url.pathname, response.status).parse(json);
    return { status: response.status, json };
  }

  return {
    description,
    send,
    async ask(request: string, body?: unknown) {
      const { status, json } = await send(request, body);
      expect(status, json.message).toBeLessThan(300);
      return json;
    },
    /** Resolves to the status and the message, such as `404 /a does not exist`. */
    async refusal(request: string, body?: unknown) {
      const { status, json } = await send(request, body);
      return `${status} ${json.message}`;
    },
  };
}
